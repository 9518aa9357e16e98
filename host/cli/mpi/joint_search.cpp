#include "cli/mpi/joint_search.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>

namespace tway::cli {
namespace {

constexpr int kRounds = 8, kRoundsOfEffort = 3;

/// Fewer bytes are fewer rows. No bytes are no array.
std::string_view bytes_of(const Array& rows) {
  if (rows.empty()) return {};
  return {reinterpret_cast<const char*>(rows[0].data()), rows.size() * rows[0].size_bytes()};
}

/// Of equal ones, that of the lowest rank.
Array best_of_all(Cluster& cluster, const Array& own, std::size_t width) {
  const auto [rank, size] = cluster.in_job();
  std::string best(bytes_of(own));
  if (rank != 0) {
    cluster.send(0, best);
    best = receive(cluster, 0);
  }
  for (int other = 1; rank == 0 && other < size; ++other) {
    std::string offered = receive(cluster, other);
    if (!offered.empty() && (best.empty() || offered.size() < best.size())) best.swap(offered);
  }
  for (int other = 1; rank == 0 && other < size; ++other) cluster.send(other, best);
  std::vector<Value> cells(best.size() / sizeof(Value));
  if (!cells.empty()) std::memcpy(cells.data(), best.data(), best.size());
  return {width, std::move(cells)};
}

/// Round 0 makes the first array. Limits count from the start, as a resumed search's do.
Options options_for(int round, Options options, double spent) {
  const double part = round == 0 ? 1 : static_cast<double>(round) / kRounds;
  if (options.effort || (!options.seconds && !options.work)) {
    const int levels_below = std::min(kRounds - round, kRoundsOfEffort);
    options.effort = std::max(0, options.effort.value_or(kDefaultEffort) - levels_below);
  }
  if (options.work) *options.work -= *options.work / kRounds * (kRounds - round);
  if (options.seconds) options.seconds = std::max(0.0, *options.seconds * part - spent);
  if (round == 0) options.effort = 0;
  return options;
}

}  // namespace

Result search_jointly(Cluster& cluster, const Model& model, Array start, const Options& options) {
  const auto begun = std::chrono::steady_clock::now();
  const auto spent = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - begun).count();
  };
  const Share share = share_of(cluster);
  if (!share.gpu.empty()) ::setenv("CUDA_VISIBLE_DEVICES", share.gpu.c_str(), 1);
  Options own = options;
  own.seed += cluster.in_job().rank;
  if (own.threads == 0) own.threads = share.threads;
  std::string saved;
  own.on_checkpoint = [&](std::string_view bytes) { saved = bytes; };

  Result result;
  std::optional<Error> failure;
  for (int round = 0; round <= kRounds; ++round) {
    Options limits = options_for(round, own, spent());
    const std::string resumed = saved;
    limits.resume = resumed;
    try {
      const Stats before = result.stats;
      result = shrink(model, start, limits);
      result.stats.lower_bound = std::max(result.stats.lower_bound, before.lower_bound);
      if (before.first_rows != 0) {
        result.stats.first_rows = before.first_rows;
        result.stats.first_seconds = before.first_seconds;
      }
    } catch (const Error& error) {
      // The other ranks are waiting for this one, and may have an array.
      if (!failure) failure = error;
    }
    Array best = best_of_all(cluster, result.rows, model.parameters.size());
    if (best.empty()) throw Error(*failure);
    if (!result.rows.empty() && result.rows.size() == best.size()) continue;
    start = result.rows = std::move(best);
    saved.clear();
  }
  result.stats.seconds = spent();
  return result;
}

}  // namespace tway::cli
