// The engine against brute force, down each of its paths.
#include <algorithm>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <map>

#include "engine/rarity.hpp"
#include "tests/kernels/back_ends.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_model.hpp"
#include "tests/support/to_text.hpp"
#include "tway/score.hpp"
#include "tway/verify.hpp"

namespace tway::testing {
namespace {

template <class Check>
void for_random_models(int count, const Check& check) {
  for (int seed = 0; seed < count; ++seed) {
    const Model model = random_model(seed);
    CAPTURE(seed, to_text(model));
    if (!valid_rows(model).empty()) check(model, seed);
  }
}

void require_valid(const Model& model, const Array& rows) {
  CAPTURE(to_text(rows));
  REQUIRE(rows.size() >= model.required.size());
  for (std::size_t index = 0; index < rows.size(); ++index) {
    REQUIRE(std::ranges::count(rows[index], kUnset) == 0);
    REQUIRE_FALSE(broken_constraint(model, rows[index]));
    if (index < model.required.size()) REQUIRE(extends(rows[index], model.required[index]));
  }
}

TEST_CASE("every way of growing and shrinking covers random models") {
  const int way = GENERATE(range(0, 5));
  const Overrides overrides = std::vector<Overrides>{{.counts_tuples = true},
                                                     {.by_lists = true, .counts_tuples = false},
                                                     {.by_rows = true},
                                                     {.closure_budget = 0, .by_rows = false},
                                                     {.closure_budget = 0, .by_rows = true}}[way];
  const auto cpu = kernels::make_cpu_executor(1);
  for_random_models(250, [&](const Model& model, int seed) {
    CAPTURE(way);
    const Result result = run_on(*cpu, model, {.work = seed % 3 == 0 ? 0 : 300'000}, overrides);
    require_valid(model, result.rows);
    REQUIRE(result.complete);
    REQUIRE(covered_tuples(model, result.rows) == goal_tuples(model));
    REQUIRE(result.stats.lower_bound <= result.rows.size());
  });
}

TEST_CASE("generate and shrink agree with brute force under any options") {
  for_random_models(static_cast<int>(models_to_try(200)), [&](const Model& model, int seed) {
    const Options options{
        .effort = seed % 4, .seed = static_cast<std::uint64_t>(seed), .threads = seed % 3};
    const std::set<Tuple> goal = goal_tuples(model);
    const Result result = generate(model, options);
    require_valid(model, result.rows);
    REQUIRE(covered_tuples(model, result.rows) == goal);
    REQUIRE(result.stats.lower_bound <= result.rows.size());

    Options limited = options;
    limited.max_rows = std::max({model.required.size(), result.rows.size() / 2, std::size_t{1}});
    const Result part = generate(model, limited);
    require_valid(model, part.rows);
    REQUIRE(part.rows.size() <= limited.max_rows);
    REQUIRE((covered_tuples(model, part.rows) == goal || !part.complete));
    const Result mended = shrink(model, part.rows, options);
    require_valid(model, mended.rows);
    REQUIRE(covered_tuples(model, mended.rows) == goal);
  });
}

TEST_CASE("counters and scans make the same moves") {
  const auto cpu = kernels::make_cpu_executor(1);
  const auto check = [&](const Model& model, int /*seed*/) {
    const Result counted = run_on(*cpu, model, {.work = 500'000}, {.counts_tuples = true});
    const Result scanned = run_on(*cpu, model, {.work = 500'000}, {.counts_tuples = false});
    REQUIRE(counted.rows == scanned.rows);
    REQUIRE(counted.stats.moves == scanned.stats.moves);
  };
  for_random_models(150, check);
  check(constrained_model({12, 11, 10, 9, 9, 8}, 3, 4), 0);
}

/// The losses and gaps of a snapshot, worked out from its cells and weights alone.
void check_against_recount(const Job& job) {
  const Problem& problem = job.problem();
  const SearchSnapshot state = job.portfolio()->leader().snapshot();
  const std::vector<Literal>& cells = state.cells;
  const std::vector<int> rarities = rarities_for(problem, state.weighed_rows);
  const kernels::Rarity rarity = rarity_view(rarities.data());
  const auto weights_of = [&](const std::vector<int>& records) {
    std::map<std::vector<Literal>, int> weights;
    for (auto record = records.begin(); record != records.end();
         record += problem.tables.width + 2) {
      const std::span<const Literal> literals = problem.unpadded(&record[kernels::Records::kTuple]);
      std::vector<Literal> tuple(literals.begin(), literals.end());
      std::ranges::sort(tuple);
      REQUIRE(weights.emplace(tuple, record[kernels::Records::kWeight]).second);
    }
    return weights;
  };
  auto extra = weights_of(state.heavy);
  std::map<std::vector<Literal>, int> gaps;
  std::vector<std::uint32_t> loss(state.loss.size());
  const int rows = state.counters.rows;
  for (const auto& goal_tuple : goal_tuples(problem.model)) {
    std::vector<Literal> tuple;
    for (const Cell cell : goal_tuple) tuple.push_back(problem.layout.literal_of(cell));
    std::ranges::sort(tuple);
    std::vector<int> holders;
    for (int row = 0; row < rows; ++row) {
      const auto row_cells =
          std::span(cells).subspan(row * problem.layout.columns(), problem.layout.columns());
      if (std::ranges::includes(row_cells, tuple)) holders.push_back(row);
    }
    const int weight = rarity.weight(tuple.data(), static_cast<int>(tuple.size())) + extra[tuple];
    if (holders.empty()) gaps[tuple] = weight;
    if (holders.size() != 1) continue;
    for (const Literal literal : tuple)
      loss[problem.layout.column_of(literal) * rows + holders[0]] += weight;
  }
  REQUIRE(state.loss == loss);
  REQUIRE(weights_of(state.gaps) == gaps);
}

TEST_CASE("the search's state matches a recount") {
  const bool counts = GENERATE(false, true);
  const auto cpu = kernels::make_cpu_executor(0);
  int searches = 0;
  const auto check = [&](const Model& model, std::uint64_t work) {
    // A limit on rows keeps the goal as it is given.
    const Options options{.work = work, .max_rows = 100'000};
    Job job(model, options, {.counts_tuples = counts});
    job.run({}, {.cpu = *cpu, .main = *cpu});
    if (job.portfolio() == nullptr) return;
    ++searches;
    check_against_recount(job);
  };
  for_random_models(150, [&](const Model& model, int seed) { check(model, 2'000 * (1 + seed)); });
  // Long enough for the weights to fill their table and be forgotten.
  check(constrained_model({4, 4, 4, 4, 3, 3, 3}, 4, 3), 150'000'000);
  CHECK(searches > 20);
}

TEST_CASE("shrink completes damaged arrays") {
  for_random_models(150, [&](const Model& model, int seed) {
    Random random(seed);
    Array damaged;
    for (const Row row : generate(model, {.effort = 0}).rows) {
      std::vector<Value> cells(row.begin(), row.end());
      const Column column = random.below(std::ssize(cells));
      cells[column] = random.one_in(2) ? kUnset : random.below(model.value_count(column));
      damaged.push_back(cells);
    }
    const Result result = shrink(model, damaged, {.effort = 1});
    require_valid(model, result.rows);
    REQUIRE(covered_tuples(model, result.rows) == goal_tuples(model));
  });
}

TEST_CASE("on a budget of rows, the result says whether it is complete") {
  const int way = GENERATE(range(0, 3));
  const auto cpu = kernels::make_cpu_executor(1);
  for_random_models(150, [&](const Model& model, int seed) {
    const std::size_t most = std::max<std::size_t>(model.required.size(), 1) + seed % 12;
    const Result result = run_on(*cpu, model, {.work = seed % 2 * 200'000, .max_rows = most},
                                 {.closure_budget = way == 2 ? 0 : Constraints::kClosureBudget,
                                  .by_rows = way == 2,
                                  .by_lists = way == 1});
    require_valid(model, result.rows);
    REQUIRE(result.rows.size() <= most);
    REQUIRE(result.complete == (covered_tuples(model, result.rows) == goal_tuples(model)));
  });
}

TEST_CASE("a row's score is what adding it would cover") {
  for_random_models(100, [&](const Model& model, int seed) {
    const Array valid = valid_rows(model);
    Random random(seed);
    RowScorer scorer(model);
    Array added;
    for (int count = 0; count < 3; ++count) {
      const Row row = valid[random.below(std::ssize(valid))];
      const std::size_t before = covered_tuples(model, added).size();
      added.push_back(row);
      Array batch;
      batch.push_back(row);
      const RowScore expected{.new_tuples = covered_tuples(model, added).size() - before,
                              .penalty = 0};
      REQUIRE(scorer.score(batch) == std::vector{expected});
      scorer.add(row);
    }
  });
}

TEST_CASE("wide, tall and strong models pass the verifier") {
  const Model model = GENERATE(constrained_model(with_binary({6, 5, 4, 3, 3}, 120), 3, 30),
                               constrained_model(with_binary({4, 3}, 40), 4, 10),
                               constrained_model({40, 30, 20, 20, 9, 3}, 3, 20),
                               constrained_model(with_binary({3}, 13), 9, 4),
                               constrained_model(with_binary({3, 1}, 9), 11, 0),
                               constrained_model(with_binary({}, 150), 2, 260));
  const Result result = generate(model, {.effort = 1});
  CHECK(verify(model, result.rows).ok());
  CHECK(result.rows.size() <= result.stats.first_rows);
}

TEST_CASE("a predicate too wide to list is learnt as the search goes") {
  Model model = constrained_model(std::vector<Value>(14, 3), 2, 0);
  Predicate no_three_equal{
      .columns = {},
      .accepts =
          [](Row row) {
            for (std::size_t i = 2; i < row.size(); ++i) {
              if (row[i] != kUnset && row[i] == row[i - 1] && row[i] == row[i - 2]) return false;
            }
            return true;
          },
      .takes_partial_rows = GENERATE(false, true)};
  for (Column column = 0; column < model.column_count(); ++column)
    no_three_equal.columns.push_back(column);
  model.predicates.push_back(no_three_equal);
  CHECK(verify(model, generate(model, {.effort = 2}).rows).ok());
}

TEST_CASE("the example of docs/library.md") {
  Model model;
  model.parameters = {{.name = "os", .values = {"linux", "macos", "windows"}},
                      {.name = "compiler", .values = {"gcc", "clang", "msvc"}},
                      {.name = "build", .values = {"debug", "release"}}};
  model.constraints = {{.condition = implies(is(1, 2), is(0, 2))}};
  const Result result = generate(model, {.effort = 3});
  CHECK(result.rows.size() == 8);
  CHECK(verify(model, result.rows).ok());
}

TEST_CASE("known optima are reached") {
  CHECK(generate(constrained_model({3, 3, 3, 3}, 2, 0)).rows.size() == 9);
  CHECK(generate(constrained_model(with_binary({}, 10), 2, 0)).rows.size() == 6);
  const Result product = generate(constrained_model({30, 30, 3, 3}, 2, 0));
  CHECK(product.rows.size() == 900);
  CHECK(product.stop == Result::Stop::kMinimal);
}

}  // namespace
}  // namespace tway::testing
