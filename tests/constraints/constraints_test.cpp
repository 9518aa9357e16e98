#include "constraints/constraints.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <numeric>

#include "constraints/closure.hpp"
#include "constraints/pair_closure.hpp"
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

/// Some literals by themselves, and this share of all pairs.
std::vector<Tuple> random_pairs(const Layout& layout, int per_cent, testing::Random& random) {
  std::vector<Tuple> tuples;
  for (Literal a = 0; a < layout.literals(); ++a) {
    if (random.one_in(20)) tuples.push_back({a});
    for (Literal b = layout.end(layout.column_of(a)); b < layout.literals(); ++b) {
      if (random.below(100) < per_cent) tuples.push_back({a, b});
    }
  }
  return tuples;
}

TEST_CASE("closing pairs alone gives what the general closure does, or nothing") {
  int closed = 0;
  int given_up = 0;
  for (int seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    testing::Random random(seed);
    std::vector<Value> sizes(2 + random.below(5));
    for (Value& size : sizes) size = 2 + random.below(3);
    const Layout layout(model_of_sizes(sizes));
    std::vector<int> columns(sizes.size());
    std::iota(columns.begin(), columns.end(), 0);
    const std::vector<Tuple> given = random_pairs(layout, 5 + random.below(30), random);
    std::int64_t budget = 1'000'000'000;
    std::vector<Tuple> expected = Closure(layout).close(given, columns, budget).value_or(given);
    std::ranges::sort(expected);
    const std::optional<std::vector<Tuple>> found = close_pairs(layout, given, columns, budget);
    ++(found ? closed : given_up);
    if (found) REQUIRE(*found == expected);
  }
  CHECK(closed > 300);
  CHECK(given_up > 50);
}

TEST_CASE("masks refuse just the rows with a forbidden pair, however many a literal has") {
  testing::Random random(1);
  const Layout layout(model_of_sizes({40, 30, 30, 2}));
  for (const int per_cent : {5, 40}) {
    const std::vector<Tuple> given = random_pairs(layout, per_cent, random);
    const MaskTables tables(layout.literals(), given, {});
    for (int question = 0; question < 500; ++question) {
      std::vector<Literal> row;
      for (int column = 0; column < layout.columns(); ++column)
        row.push_back(layout.first(column) + random.below(layout.size(column)));
      const Literal literal = row[random.below(layout.columns())];
      const auto is_broken = [&](const Tuple& tuple) {
        return std::ranges::count(tuple, literal) != 0 && std::ranges::includes(row, tuple);
      };
      REQUIRE(tables.view().allows(layout.view(), row.data(), literal) ==
              std::ranges::none_of(given, is_broken));
    }
  }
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

TEST_CASE("wide alternatives close") {
  Model model = model_of_sizes(std::vector<Value>(100, 6));
  for (Column column = 1; column < 100; ++column)
    model.constraints.push_back({.condition = iff(is_in(0, {0, 1, 2}), is_in(column, {0, 1, 2}))});
  const Layout layout(model);
  const Constraints constraints(model, layout);
  CHECK(constraints.closed());
  CHECK(constraints.forbidden().size() == 4950 * 18);
}

}  // namespace
}  // namespace tway
