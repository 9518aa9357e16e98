// Each kernel alone, in tuples a second. The first argument of each benchmark picks the back end:
// an instruction set on one thread, fastest first.
#include <benchmark/benchmark.h>

#include "engine/job.hpp"
#include "engine/list_growth.hpp"
#include "engine/scorer.hpp"

namespace tway {
namespace {

Array random_rows(const Model& model, std::int64_t count, kernels::Random random) {
  Array rows;
  std::vector<Value> row(model.parameters.size());
  while (std::ssize(rows) < count) {
    for (Column column = 0; column < model.column_count(); ++column)
      row[column] = random.below(model.value_count(column));
    rows.push_back(row);
  }
  return rows;
}

/// A uniform model and random rows, from the arguments: back end, strength, columns, values, rows.
struct Setting {
  explicit Setting(benchmark::State& state)
      : model(uniform(state)),
        executor(kernels::make_cpu_executor(1, kernels::simd_targets().at(state.range(0)))),
        rows(random_rows(model, state.range(4), kernels::Random(1))) {
    state.SetLabel(kernels::simd_targets().at(state.range(0)));
    for (const Row row : rows) grid.add_rows(problem.layout.to_literals(row));
  }

  static Model uniform(const benchmark::State& state) {
    Model model =
        model_of_sizes(std::vector<Value>(state.range(2), static_cast<Value>(state.range(3))));
    model.strength = static_cast<int>(state.range(1));
    return model;
  }

  Model model;
  std::unique_ptr<kernels::Executor> executor;
  Array rows;
  Options options;
  Monitor monitor{options};
  Problem problem{model};
  Census census{problem};
  Workspace workspace{problem, *executor};
  Grid grid{problem.layout};
};

void count_tuples(benchmark::State& state, double each_iteration) {
  state.counters["tuples"] = {each_iteration, benchmark::Counter::kIsIterationInvariantRate};
}

void scan_for_missing(benchmark::State& state) {
  Setting setting(state);
  MissingList list(setting.workspace);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(
        list.find_all(setting.problem, setting.census, setting.grid, -1, 1'000'000));
  }
  count_tuples(state, setting.census.total.tuples);
}

void scan_for_losses(benchmark::State& state) {
  Setting setting(state);
  while (state.KeepRunning()) {
    const Shrinker shrinker(setting.problem, setting.census, setting.workspace, setting.monitor,
                            setting.grid, {}, {});
  }
  count_tuples(state, setting.census.total.tuples);
}

void search_step(benchmark::State& state) {
  const Setting setting(state);
  const Options options{.seconds = 1e9, .threads = 1};
  Job job(setting.model, options, {.counts_tuples = false, .tries_starters = false});
  job.grow({}, *setting.executor);
  job.start_search({.cpu = *setting.executor, .main = *setting.executor}, 1);
  while (state.KeepRunning()) {
    setting.executor->run(job.begin_slice());
    job.end_slice();
  }
  state.counters["moves"] = {static_cast<double>(job.take_result().stats.moves),
                             benchmark::Counter::kIsRate};
}

/// The last column by a list: a scan, then the score kernel choosing row after row.
void widen(benchmark::State& state) {
  Setting setting(state);
  const int last = setting.problem.layout.columns() - 1;
  std::vector<Literal> cells = setting.grid.cells();
  for (int row = 0; row < setting.grid.rows(); ++row) cells[row * (last + 1) + last] = kFree;
  while (state.KeepRunning()) {
    Grid grid(setting.problem.layout);
    grid.add_rows(cells);
    GrowthState growth;
    Build build{.problem = setting.problem,
                .census = setting.census,
                .workspace = setting.workspace,
                .monitor = setting.monitor,
                .grid = grid,
                .state = growth,
                .may_save = {}};
    ListGrowth(build).add_column(last, false);
  }
  count_tuples(state, setting.census.columns[last].tuples);
}

template <bool kByList>
void score(benchmark::State& state) {
  const Setting setting(state);
  Scorer scorer(setting.model, *setting.executor);
  for (const Row row :
       random_rows(setting.model, state.range(4) / (kByList ? 2 : 16), kernels::Random(1)))
    scorer.add(row);
  Grid batch = scorer.to_grid(random_rows(setting.model, kByList ? 1024 : 8, kernels::Random(2)));
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(kByList ? scorer.score_by_list(batch).value()
                                     : scorer.tally(batch, batch.rows()));
  }
  state.counters["rows"] = {static_cast<double>(batch.rows()),
                            benchmark::Counter::kIsIterationInvariantRate};
}

void shapes(benchmark::Benchmark* benchmark) {
  benchmark->ArgNames({"simd", "t", "k", "v", "rows"})->Unit(benchmark::kMillisecond)->MinTime(0.2);
  for (std::int64_t simd = 0; simd < std::ssize(kernels::simd_targets()); ++simd) {
    benchmark->Args({simd, 3, 400, 2, 120})
        ->Args({simd, 4, 100, 2, 260})
        ->Args({simd, 4, 30, 3, 900})
        ->Args({simd, 6, 20, 2, 700});
  }
}

BENCHMARK(scan_for_missing)->Apply(shapes);
BENCHMARK(scan_for_losses)->Apply(shapes);
BENCHMARK(search_step)->Apply(shapes);
BENCHMARK(widen)->Apply(shapes);
BENCHMARK(score<true>)->Name("score_by_list")->Apply(shapes);
BENCHMARK(score<false>)->Name("score_by_scan")->Apply(shapes);

}  // namespace
}  // namespace tway
