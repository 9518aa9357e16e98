#include "tway/generate.hpp"

#include <algorithm>

#include "engine/build.hpp"
#include "engine/engine.hpp"
#include "engine/job.hpp"
#include "engine/many.hpp"
#include "model/threads.hpp"

namespace tway {

Result run_engine(const Model& model, const Array& rows, const Options& options) {
  Result result;
  with_errors([&] {
    Devices devices(options.device, options.threads);
    Job job(model, options);
    result = job.run(rows, devices.for_job(job.cost()));
  });
  return result;
}

std::vector<Outcome> run_engine_on_many(std::span<const Task> tasks, Device device, int threads) {
  // What a small search costs at the default effort.
  constexpr double kTaskCost = 1e8;
  std::vector<Outcome> outcomes;
  with_errors([&] {
    Devices devices(device, threads);
    kernels::Executor& main = devices.for_job(kTaskCost * static_cast<double>(tasks.size())).main;
    outcomes = run_many(tasks, threads_that_fit(threads), main.on_host() ? nullptr : &main);
  });
  return outcomes;
}

Info describe_plain(const Model& model) {
  validate(model);
  Problem problem(model);
  const Census census(problem);
  const auto whole = [](double number) {
    return static_cast<std::uint64_t>(std::min(number, 1.8e19));
  };
  const double rows = census.estimated_rows;
  const int shown_rows = static_cast<int>(std::min<double>(rows, Build::kNoRowLimit));
  Info info{.tuples = count_tuples(problem),
            .lower_bound = whole(census.lower_bound),
            .dead_values = {},
            .forbidden_tuples = {},
            .forbidden_tuples_are_all = problem.constraints.closed(),
            .estimated_rows = whole(rows),
            .estimated_seconds = growth_cost(problem, census, rows) / 1e9,
            .estimated_bytes =
                whole(Grid::bytes(problem.layout, rows) + Shrinker::bytes(problem, shown_rows, 1))};
  for (const Tuple& tuple : problem.constraints.forbidden()) {
    std::vector<Cell> cells;
    for (const Literal literal : tuple) cells.push_back(problem.layout.cell_of(literal));
    std::ranges::sort(cells);
    if (cells.size() == 1) info.dead_values.push_back(cells[0]);
    info.forbidden_tuples.push_back(std::move(cells));
  }
  const auto sort_and_drop_repeats = [](auto& list) {
    std::ranges::sort(list);
    list.erase(std::ranges::unique(list).begin(), list.end());
  };
  sort_and_drop_repeats(info.dead_values);
  sort_and_drop_repeats(info.forbidden_tuples);
  return info;
}

}  // namespace tway
