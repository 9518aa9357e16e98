#include "engine/refusals.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/build.hpp"

namespace tway {
namespace {

// About a day of scanning on one core, and the most that the verifier takes.
constexpr double kMostTuples = 1e15;
// With too few rows most tuples are missing, and each of those costs hundreds of times as much.
constexpr double kMostTuplesOnABudget = 1e12;
// How many times too high the estimate can be. It leaves out the solver, which costs as much again.
constexpr double kMostOverestimate = 3, kMostWithSolver = 1.5;
constexpr double kAlwaysTrySeconds = 20;
// With no time limit, only for an array that is also too tall to be meant.
constexpr double kDefaultSeconds = 200, kMostDefaultRows = 4e6;

}  // namespace

void refuse_if_too_large(const Problem& problem, const Census& census, const Options& options,
                         Monitor& monitor) {
  const double max_rows = options.max_rows ? static_cast<double>(*options.max_rows) : 1e300;
  const double rows = std::min(census.estimated_rows, max_rows);
  monitor.require(Grid::bytes(problem.layout, rows),
                  fmt::format("an array of about {:.3g} rows", rows));
  const double most_tuples = max_rows < census.lower_bound ? kMostTuplesOnABudget : kMostTuples;
  constexpr double kMostRows = Build::kNoRowLimit / 2.0;
  if (census.total.tuples > most_tuples || rows > kMostRows) {
    throw Error(
        Error::Kind::kTooLarge,
        fmt::format(
            "the job has {:.3g} tuples and about {:.3g} rows; the limits are {:.0e} and {:.0e}",
            census.total.tuples, rows, most_tuples, kMostRows));
  }
}

void refuse_if_too_slow(const Problem& problem, const Census& census, const Options& options,
                        int cores) {
  if (options.max_rows || options.on_checkpoint || !options.resume.empty()) return;
  const double seconds = growth_cost(problem, census, census.estimated_rows, cores) / 1e9;
  const double allowed = std::max(kAlwaysTrySeconds, options.seconds.value_or(kDefaultSeconds));
  const double margin = problem.constraints.closed() ? kMostOverestimate : kMostWithSolver;
  if (seconds < margin * allowed) return;
  if (!options.seconds && census.estimated_rows < kMostDefaultRows) return;
  throw Error(
      Error::Kind::kTooLarge,
      fmt::format(
          "the job has {:.3g} tuples and about {:.3g} rows, and a first array would "
          "take some {:.0f} seconds; to try it, give a time limit that long, or a checkpoint",
          census.total.tuples, census.estimated_rows, seconds));
}

}  // namespace tway
