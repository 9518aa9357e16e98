#include "constraints/constraints.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <numeric>

#include "tests/support/brute_force.hpp"
#include "tests/support/random.hpp"
#include "tests/support/random_model.hpp"
#include "tests/support/to_text.hpp"

namespace tway {
namespace {

Layout reversed_layout(const Model& model) {
  std::vector<Column> order(model.column_count());
  std::iota(order.rbegin(), order.rend(), 0);
  return {model, order};
}

TEST_CASE("masks and oracle agree with brute force on partial rows") {
  const std::int64_t budget = GENERATE(Constraints::kClosureBudget, 0);
  for (int seed = 0; seed < 300; ++seed) {
    const Model model = testing::random_model(seed);
    const Layout layout = reversed_layout(model);
    const Array valid = testing::valid_rows(model);
    CAPTURE(seed, budget, testing::to_text(model));
    if (valid.empty()) {
      CHECK_THROWS_WITH(Constraints(model, layout, {}, budget),
                        Catch::Matchers::StartsWith("no row is valid"));
      continue;
    }
    Constraints constraints(model, layout, {}, budget);
    testing::Random choices(seed);
    kernels::Random random(seed);
    for (int question = 0; question < 30; ++question) {
      std::vector<Value> partial;
      for (Column column = 0; column < std::ssize(model.parameters); ++column) {
        partial.push_back(choices.one_in(2) ? kUnset : choices.below(model.value_count(column)));
      }
      const bool possible =
          std::ranges::any_of(valid, [&](Row row) { return testing::extends(row, partial); });
      std::vector<Literal> row = layout.to_literals(partial);
      REQUIRE(constraints.admits(row.data()) == possible);
      if (!possible) continue;
      REQUIRE(constraints.complete(row.data(), nullptr, random));
      std::vector<Value> whole(partial.size());
      layout.to_values(row.data(), whole);
      REQUIRE(testing::extends(whole, partial));
      REQUIRE_FALSE(broken_constraint(model, whole));
      REQUIRE(row == layout.to_literals(with_hidden_columns(model, whole)));
    }
  }
}

TEST_CASE("the closure finds the implied tuple and only minimal ones") {
  Model model = model_of_sizes({2, 2, 2});
  model.constraints = {{.condition = !(is(0, 0) && is(1, 0))},
                       {.condition = !(is(0, 1) && is(2, 0))},
                       {.condition = !(is(0, 0) && is(1, 0) && is(2, 1))}};
  const Layout layout(model, {0, 1, 2});
  std::vector<Tuple> forbidden = Constraints(model, layout).forbidden();
  std::ranges::sort(forbidden);
  CHECK(forbidden == std::vector<Tuple>{{0, 2}, {1, 4}, {2, 4}});
}

TEST_CASE("a closure that would explode is left to the oracle") {
  // Twelve pigeons in twelve holes have a vast number of minimal forbidden tuples.
  constexpr int kSize = 12;
  Model model = model_of_sizes(std::vector<Value>(kSize * kSize, 2));
  for (int pigeon = 0; pigeon < kSize; ++pigeon) {
    std::vector<Condition> somewhere;
    for (int hole = 0; hole < kSize; ++hole) {
      somewhere.push_back(is(pigeon * kSize + hole, 1));
      for (int other = 0; other < pigeon; ++other) {
        model.constraints.push_back(
            {.condition = !(somewhere.back() && is(other * kSize + hole, 1))});
      }
    }
    model.constraints.push_back({.condition = any_of(somewhere)});
  }
  const Layout layout = reversed_layout(model);
  Constraints constraints(model, layout);
  CHECK_FALSE(constraints.closed());
  CHECK(constraints.admits_tuple(
      Tuple{layout.literal_of({0, 1}), layout.literal_of({kSize + 1, 1})}));
  CHECK_FALSE(
      constraints.admits_tuple(Tuple{layout.literal_of({0, 1}), layout.literal_of({kSize, 1})}));
}

TEST_CASE("a contradiction names the lines to blame, and no others") {
  Model model = model_of_sizes({2, 2, 2});
  model.constraints = {
      {.condition = is(0, 1), .location = {.file = "m", .line = 3}},
      {.condition = is(2, 0), .location = {.file = "m", .line = 4}},
      {.condition = implies(is(0, 1), is(1, 1)), .location = {.file = "m", .line = 5}},
      {.condition = is(1, 0), .location = {.file = "m", .line = 6}}};
  const Layout layout = reversed_layout(model);
  using Catch::Matchers::ContainsSubstring;
  CHECK_THROWS_WITH(Constraints(model, layout),
                    ContainsSubstring("m:3") && ContainsSubstring("m:5") &&
                        ContainsSubstring("m:6") && !ContainsSubstring("m:4"));
}

TEST_CASE("wide alternatives close, though they take more steps than other rules may") {
  Model model = model_of_sizes(std::vector<Value>(25, 6));
  for (Column column = 1; column < 25; ++column)
    model.constraints.push_back({.condition = iff(is_in(0, {0, 1, 2}), is_in(column, {0, 1, 2}))});
  const Layout layout(model);
  const Constraints constraints(model, layout);
  CHECK(constraints.closed());
  CHECK(constraints.forbidden().size() == 300 * 18);
}

}  // namespace
}  // namespace tway
