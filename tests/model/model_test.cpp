#include "tway/model.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/brute_force.hpp"
#include "tests/support/random.hpp"
#include "tests/support/random_model.hpp"
#include "tests/support/to_text.hpp"

namespace tway::testing {
namespace {

using Catch::Matchers::ContainsSubstring;
using Values = std::vector<Value>;

bool accept_all(Row /*row*/) { return true; }

// The truth table over two columns of two values.
std::string truth_table(const Condition& condition) {
  std::string table;
  for (const Row row : Array{{0, 0}, {0, 1}, {1, 0}, {1, 1}}) {
    table += holds(condition, row) ? '1' : '0';
  }
  return table;
}

void check_refused(const Model& model, const std::string& words,
                   Error::Kind kind = Error::Kind::kBadInput) {
  try {
    validate(model);
    FAIL("accepted, instead of: " << words);
  } catch (const Error& error) {
    CHECK_THAT(error.what(), ContainsSubstring(words));
    CHECK(error.kind() == kind);
  }
}

TEST_CASE("conditions follow their truth tables") {
  const Condition a = is(0, 1);
  const Condition b = is(1, 1);
  CHECK(truth_table(a) == "0011");
  CHECK(truth_table(!a) == "1100");
  CHECK(truth_table(a && b) == "0001");
  CHECK(truth_table(a || b) == "0111");
  CHECK(truth_table(implies(a, b)) == "1101");
  CHECK(truth_table((a || b) && !(a && b)) == "0110");
  CHECK(truth_table(all_of({})) == "1111");
  CHECK(truth_table(any_of({})) == "0000");
}

TEST_CASE("a long chain of one operator stays within the depth limit") {
  Model model = model_of_sizes({2});
  Condition chain = is(0, 0);
  for (int i = 0; i < 2 * limits::kConditionDepth; ++i) chain = std::move(chain) || is(0, 1);
  model.constraints = {{.condition = chain}};
  CHECK_NOTHROW(validate(model));
}

TEST_CASE("a hidden column takes its first case that holds, and may use an earlier one") {
  Model model = model_of_sizes({2, 2});
  model.hidden = {{.name = "first", .cases = {is(0, 1), is(1, 1)}},
                  {.name = "neither", .cases = {is(2, 2)}}};
  CHECK(model.column_count() == 4);
  CHECK(model.value_count(2) == 3);
  CHECK(model.column_name(3) == "neither");
  CHECK(with_hidden_columns(model, Values{1, 1}) == Values{1, 1, 0, 1});
  CHECK(with_hidden_columns(model, Values{0, 1}) == Values{0, 1, 1, 1});
  CHECK(with_hidden_columns(model, Values{0, 0}) == Values{0, 0, 2, 0});
}

TEST_CASE("a broken constraint is named by its place, its name or its number") {
  Model model = model_of_sizes({5, 2});
  model.hidden = {{.name = "third", .cases = {is(0, 2)}}};
  model.constraints = {{.condition = !is(0, 0)},
                       {.condition = !is(0, 1), .location = {"m.txt", 3, 9}}};
  model.predicates = {
      {.columns = {1, 2}, .accepts = [](Row row) { return row[1] != 0; }},
      {.columns = {0}, .accepts = [](Row row) { return row[0] != 3; }, .name = "f"}};
  CHECK(broken_constraint(model, Values{0, 1}) == "constraint 1");
  CHECK(broken_constraint(model, Values{1, 1}) == "the constraint at m.txt:3:9");
  CHECK(broken_constraint(model, Values{2, 1}) == "predicate 1");
  CHECK(broken_constraint(model, Values{3, 1}) == "the predicate 'f'");
  CHECK_FALSE(broken_constraint(model, Values{4, 0}));
}

TEST_CASE("the default goal is pairs of parameters, or the values of a lone one") {
  CHECK(goal_tuples(model_of_sizes({2, 3, 4})).size() == 6 + 8 + 12);
  CHECK(goal_tuples(model_of_sizes({5})).size() == 5);
}

TEST_CASE("terms multiply their factors, skip unwanted values and share tuples") {
  Model model = model_of_sizes({2, 2, 2});
  model.constraints = {{.condition = !(is(0, 1) && is(2, 1))}};
  model.strength = 0;
  model.terms = {{.factors = {{.columns = {2}}, {.columns = {0, 1}}}, .unwanted = {{2, 0}}},
                 {.factors = {{.columns = {1, 2}, .strength = 2}}, .unwanted = {{1, 0}}}};
  CHECK(goal_tuples(model) ==
        std::set<Tuple>{{{0, 0}, {2, 1}}, {{1, 0}, {2, 1}}, {{1, 1}, {2, 0}}, {{1, 1}, {2, 1}}});
}

TEST_CASE("the rows of an array have one width") {
  Array rows{{0, 1}, {2, kUnset}};
  CHECK_THROWS_WITH(rows.push_back(Values{1}), ContainsSubstring("row 3 has 1 cells"));
  CHECK_THROWS_AS(rows.push_back(Values{}), Error);
  CHECK(rows.size() == 2);
  CHECK(rows[1][0] == 2);
}

TEST_CASE("validate names what is wrong with a model") {
  const auto with_condition = [](Condition condition) {
    return [condition = std::move(condition)](Model& model) {
      model.constraints = {{.condition = condition, .location = {"m.txt", 4}}};
    };
  };
  const auto with_term = [](Term term) {
    return [term = std::move(term)](Model& model) { model.terms = {term}; };
  };
  const std::vector<std::pair<std::string, std::function<void(Model&)>>> faults = {
      {"no parameters", [](Model& model) { model.parameters.clear(); }},
      {"'p2' has no values", [](Model& model) { model.parameters[1].values.clear(); }},
      {"strength 0", [](Model& model) { model.strength = 0; }},
      {"strength 3", [](Model& model) { model.strength = 3; }},
      {"m.txt:4: column 2 is out of range", with_condition(!is(2, 0))},
      {"column -1 is out of range", with_condition(is(-1, 0))},
      {"'p2' has 3 values, so none at position 3", with_condition(is(1, 3))},
      {"exactly one operand", with_condition({.kind = Condition::Kind::kNot})},
      {"at least one factor", with_term({})},
      {"a factor of 1 columns", with_term({.factors = {{.columns = {0}, .strength = 2}}})},
      {"names 'p1' twice", with_term({.factors = {{.columns = {0}}, {.columns = {1, 0}}}})},
      {"none at position 2", with_term({.factors = {{.columns = {0}}}, .unwanted = {{0, 2}}})},
      {"column 2 is out of range", [](Model& model) { model.hidden = {{"h", {is(2, 0)}}}; }},
      {"no function", [](Model& model) { model.predicates.emplace_back(); }},
      {"names 'p2' twice", [](Model& model) { model.predicates = {{{1, 1}, accept_all}}; }},
      {"the rows have 3 cells", [](Model& model) { model.required = {{0, 0, 0}}; }},
      {"none at position -2", [](Model& model) { model.required = {{kUnset, -2}}; }},
  };
  for (const auto& [words, damage] : faults) {
    Model model = model_of_sizes({2, 3});
    damage(model);
    check_refused(model, words);
  }
}

TEST_CASE("validate refuses a model past the limits") {
  check_refused(model_of_sizes(Values(limits::kColumns + 1, 1)), "100001 columns",
                Error::Kind::kTooLarge);

  Model model = model_of_sizes({2});
  Condition& condition = model.constraints.emplace_back(is(0, 0)).condition;
  for (int depth = 1; depth < limits::kConditionDepth; ++depth) condition = !std::move(condition);
  CHECK_NOTHROW(validate(model));
  condition = !std::move(condition);
  check_refused(model, "nest at most", Error::Kind::kTooLarge);
}

TEST_CASE("the quick look at many rows agrees with the check of one") {
  int valid = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    Model model = random_model(seed);
    model.predicates.clear();
    if (model.constraints.empty()) continue;
    Random random(seed);
    Array rows;
    for (std::vector<Value> row(model.parameters.size()); rows.size() < 70; rows.push_back(row)) {
      for (Column column = 0; column < std::ssize(row); ++column)
        row[column] = random.one_in(30) ? kUnset : random.below(model.value_count(column));
    }
    std::vector<bool> expected;
    for (const Row row : rows)
      expected.push_back(std::ranges::count(row, kUnset) == 0 && !broken_constraint(model, row));
    INFO("seed " << seed << '\n' << to_text(model));
    REQUIRE(surely_valid(model, rows) == expected);
    valid += static_cast<int>(std::ranges::count(expected, true));
  }
  CHECK(valid > 1000);
}

TEST_CASE("an array takes over whole rows only") {
  CHECK(Array(2, {1, 2, 3, 4}) == Array{{1, 2}, {3, 4}});
  CHECK(Array(2, {}).width() == 0);
  CHECK_THROWS_AS(Array(2, {1, 2, 3}), Error);
}

TEST_CASE("random models are well formed, and most have a valid row") {
  constexpr int kModels = 300;
  int satisfiable = 0;
  for (std::uint64_t seed = 0; seed < kModels; ++seed) {
    const Model model = random_model(seed);
    INFO("seed " << seed << '\n' << to_text(model));
    REQUIRE_NOTHROW(validate(model));
    satisfiable += valid_rows(model).empty() ? 0 : 1;
  }
  CHECK(satisfiable > kModels * 3 / 4);
  CHECK(satisfiable < kModels);
}

}  // namespace
}  // namespace tway::testing
