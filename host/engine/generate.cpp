#include "tway/generate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "engine/build.hpp"
#include "engine/engine.hpp"
#include "engine/job.hpp"

namespace tway {
namespace {

void validate(const Options& options) {
  const auto refuse = [](const std::string& message) { throw Error(Error::Kind::kBadInput, message); };
  if (options.effort && (*options.effort < 0 || *options.effort > kMaxEffort)) {
    refuse(fmt::format("effort {} is not from 0 to {}", *options.effort, kMaxEffort));
  }
  if (options.seconds && !(*options.seconds > 0)) refuse("the time limit must be above 0");
  if (options.threads < 0) refuse("the number of threads must not be negative");
}

}  // namespace

Result run_engine(const Model& model, const Array& rows, const Options& options) {
  Monitor monitor(options);
  validate(model);
  validate(model, rows);
  validate(options);
  try {
    const char* simd = std::getenv("TWAY_SIMD");
    const auto cpu = kernels::make_cpu_executor(options.threads, simd == nullptr ? "" : simd);
    const auto gpu = options.device == Device::kCuda ? kernels::make_cuda_executor() : nullptr;
    cpu->poll = [&monitor] { monitor.poll(); };
    Job job(model, options, monitor, {.cpu = *cpu, .main = gpu ? *gpu : *cpu});
    return run_job(job, rows);
  } catch (const Interrupted& interrupted) {
    throw Error(Error::Kind::kInterrupted, interrupted.stop == Result::Stop::kCancelled
                                               ? "cancelled before the first complete array"
                                               : "out of time before the first complete array");
  } catch (const kernels::DeviceError& error) {
    throw Error(Error::Kind::kDevice, error.what());
  } catch (const std::bad_alloc&) {
    throw Error(Error::Kind::kTooLarge, "out of memory before the first complete array");
  }
}

Info describe_plain(const Model& model) {
  validate(model);
  Problem problem(model);
  const Census census(problem);
  const auto whole = [](double number) { return static_cast<std::uint64_t>(std::min(number, 1.8e19)); };
  const double rows = census.estimated_rows;
  const int shown_rows = static_cast<int>(std::min<double>(rows, Build::kNoRowLimit));
  Info info{.tuples = count_tuples(problem),
            .lower_bound = whole(census.lower_bound),
            .dead_values = {},
            .forbidden_tuples = {},
            .forbidden_tuples_are_all = problem.constraints.closed(),
            .estimated_rows = whole(rows),
            .estimated_seconds = growth_cost(problem, census, rows) / 1e9,
            .estimated_bytes = whole(Grid::bytes(problem.layout, rows) + Shrinker::bytes(problem, shown_rows, 1))};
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
