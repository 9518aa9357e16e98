// What makes arrays small, and proves them so: starters, bounds, and the reduced goal.
#include <catch2/generators/catch_generators.hpp>

#include "engine/bounds.hpp"
#include "tests/kernels/back_ends.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_model.hpp"
#include "tests/support/to_text.hpp"
#include "tway/verify.hpp"

namespace tway::testing {
namespace {

Model uniform(int values, int columns, int strength) {
  return constrained_model(std::vector<Value>(columns, values), strength, 0);
}

/// Groups of two-valued columns, with exactly one column true in each.
Model alternatives(const std::vector<int>& group_sizes) {
  int columns = 0;
  for (const int size : group_sizes) columns += size;
  Model model = uniform(2, columns, 2);
  for (Column first = 0; const int size : group_sizes) {
    std::vector<Condition> one;
    for (Column a = first; a < first + size; ++a) {
      one.push_back(is(a, 1));
      for (Column b = first; b < a; ++b)
        model.constraints.push_back({.condition = !(is(a, 1) && is(b, 1))});
    }
    model.constraints.push_back({.condition = any_of(one)});
    first += size;
  }
  return model;
}

TEST_CASE("starters reach sizes that the search alone does not") {
  const auto [model, rows] =
      GENERATE(std::pair(uniform(7, 8, 2), 49U), std::pair(uniform(5, 6, 3), 125U),
               std::pair(uniform(2, 400, 2), 12U),
               std::pair(constrained_model(with_binary({7, 7, 7, 7, 7, 6, 6}, 9), 3, 0), 343U));
  const Result result = generate(model);
  CHECK(result.rows.size() == rows);
  CHECK(result.stop == Result::Stop::kMinimal);
  CHECK(verify(model, result.rows).ok());
}

TEST_CASE("a starter is repaired where it breaks a constraint") {
  Model model = uniform(9, 10, 2);
  model.constraints = {{.condition = !(is(0, 0) && is(1, 0))},
                       {.condition = !(is(2, 3) && is(5, 4))}};
  const Result result = generate(model, {.effort = 3});
  CHECK(result.stats.first_rows > 110);
  CHECK(result.rows.size() < 92);
  CHECK(verify(model, result.rows).ok());
}

TEST_CASE("a starter covers a column that has only one wanted value") {
  Model model = constrained_model({7, 7, 7, 7, 7, 7, 7, 30}, 2, 0);
  Term term{.factors = {{.columns = {0, 1, 2, 3, 4, 5, 6, 7}, .strength = 2}}};
  for (Value value = 1; value < 30; ++value) term.unwanted.push_back({.column = 7, .value = value});
  model.strength = 0;
  model.terms = {term};
  const Result result = generate(model);
  CHECK(result.rows.size() == 49);
  CHECK(verify(model, result.rows).ok());
}

TEST_CASE("random models are still covered after rounds of starters and bounds") {
  for (int seed = 0; seed < 120; ++seed) {
    const Model model = random_model(seed);
    CAPTURE(seed, to_text(model));
    if (valid_rows(model).empty()) continue;
    const Result result = generate(model, {.work = 5'000'000});
    REQUIRE(covered_tuples(model, result.rows) == goal_tuples(model));
    REQUIRE(verify(model, result.rows).ok());
    REQUIRE(result.stats.lower_bound <= result.rows.size());
  }
}

TEST_CASE("the formulas give the known least sizes") {
  const auto bound = [](const Model& model) { return describe(model).lower_bound; };
  CHECK(bound(uniform(2, 10, 2)) == 6);
  CHECK(bound(uniform(2, 11, 2)) == 7);
  CHECK(bound(uniform(3, 4, 2)) == 9);
  CHECK(bound(uniform(3, 5, 2)) == 10);
  CHECK(bound(uniform(2, 4, 3)) == 8);
  CHECK(bound(uniform(2, 11, 3)) == 12);
  CHECK(bound(uniform(2, 6, 4)) == 21);
}

TEST_CASE("the densest columns need not be the largest") {
  Model model = constrained_model({6, 6, 5, 5}, 2, 0);
  for (Value value = 0; value < 6; ++value) {
    model.constraints.push_back(
        {.condition = implies(is(0, value), is(1, value) || is(1, (value + 1) % 6))});
  }
  CHECK(describe(model).lower_bound < 30);
  CHECK(generate(model, {.effort = 2}).stats.lower_bound == 30);
}

TEST_CASE("a clique proves the size of a feature model") {
  const Model model = alternatives({7, 5, 3});
  const Result result = generate(model, {.work = 2'000'000'000});
  CHECK(result.rows.size() == 35);
  CHECK(result.stop == Result::Stop::kMinimal);
  CHECK(verify(model, result.rows).ok());
}

TEST_CASE("groups of alternatives bound a feature model as columns would") {
  Model model = alternatives({12, 9, 4});
  // Each of the first group gets a child, which excludes more, and goes with less.
  for (Column parent = 0; parent < 12; ++parent) {
    const Column child = model.column_count();
    model.parameters.push_back(model.parameters.front());
    model.parameters.back().name = "child" + std::to_string(parent);
    model.constraints.push_back(
        {.condition = implies(is(child, 1), is(parent, 1) && is(12 + parent % 9, 0))});
  }
  const Array rows = generate(model, {.effort = 0}).rows;
  Problem problem(model);
  problem.constraints.learn_pairs();
  std::vector<Literal> cells;
  for (const Row row : rows)
    std::ranges::copy(problem.layout.to_literals(row), std::back_inserter(cells));
  CHECK(bound_by_densest_columns(problem, cells, 1'000'000) == 12 * 9);
}

TEST_CASE("a few larger columns among many small ones get a formula at once") {
  const Model model = constrained_model(with_binary({3}, 19), 2, 0);
  const Result result = generate(model, {.effort = 0});
  CHECK(result.rows.size() == 10);
  CHECK(verify(model, result.rows).ok());
}

TEST_CASE("no bound passes the size of an array") {
  const auto cpu = kernels::make_cpu_executor(1);
  int tight = 0;
  for (int seed = 0; seed < 200; ++seed) {
    const Model model = random_model(seed);
    CAPTURE(seed, to_text(model));
    if (valid_rows(model).empty()) continue;
    const Array rows = run_on(*cpu, model, {.work = 200'000}).rows;
    Problem problem(model);
    std::vector<Literal> cells;
    // Far more rows than needed, so that their number does not hold the bounds down.
    for (const Row row : valid_rows(model)) {
      const std::vector<Value> whole = with_hidden_columns(model, row);
      const std::vector<Literal> literals = problem.layout.to_literals(whole);
      if (cells.size() < 100 * literals.size())
        cells.insert(cells.end(), literals.begin(), literals.end());
    }
    const Options options;
    Monitor monitor(options);
    const int clique = bound_by_clique(problem, cells, 100'000, kernels::Random(seed), monitor);
    REQUIRE(clique <= std::ssize(rows));
    REQUIRE(bound_by_densest_columns(problem, cells, 100'000) <= std::ssize(rows));
    REQUIRE(bound_by_formulas(problem) <= static_cast<double>(rows.size()));
    tight += clique == std::ssize(rows) ? 1 : 0;
  }
  CHECK(tight > 30);
}

TEST_CASE("columns that others decide leave the goal, and are still covered") {
  Model model = constrained_model({3, 2, 2, 2, 2, 2}, GENERATE(2, 3, 5), 0);
  model.constraints = {{.condition = is(1, 1)},
                       {.condition = implies(is(2, 0), is(3, 1)) && implies(is(2, 1), is(3, 0))},
                       {.condition = implies(is(0, 0), is(4, 0)) && implies(!is(0, 0), is(4, 1))}};
  const Problem reduced(model, {}, Constraints::kClosureBudget, GoalForm::kReduced);
  CHECK(std::ssize(reduced.tables.members) == std::max(3, *model.strength));
  CHECK(covered_tuples(model, generate(model).rows) == goal_tuples(model));
}

TEST_CASE("tall arrays of unequal columns are covered, by masks and by diagrams") {
  const Model model = constrained_model(with_binary({12, 11, 10, 9}, 9), 4, 12);
  const std::int64_t budget = GENERATE(0, Constraints::kClosureBudget);
  const Result result = run_on(*kernels::make_cpu_executor(1), model, {.effort = 0},
                               {.closure_budget = budget, .by_rows = false});
  CHECK(verify(model, result.rows).ok());
}

}  // namespace
}  // namespace tway::testing
