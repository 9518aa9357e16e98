// The generator. The model, the options and the work done decide the rows; threads, processor,
// device and free memory change only the time. Calls share no state, print nothing, and report
// failure by throwing `Error`.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tway/array.hpp"
#include "tway/model.hpp"

namespace tway {

enum class Device : std::uint8_t { kAuto, kCpu, kCuda };

struct Progress {
  enum class Phase : std::uint8_t { kPreparing, kGrowing, kShrinking };
  Phase phase = Phase::kPreparing;
  double fraction = 0;   ///< an estimate of how much of this phase is done, from 0 to 1
  std::size_t rows = 0;  ///< so far while growing; of the best array while shrinking
  double seconds = 0;    ///< since the start of the call
};

inline constexpr int kDefaultEffort = 5;
inline constexpr int kMaxEffort = 9;

struct Options {
  /// Counted work to spend on shrinking; 0 keeps the first complete array. Unset means
  /// `kDefaultEffort`, or no limit if `seconds` or `work` is set. The first limit reached counts.
  std::optional<int> effort{};
  /// Keep shrinking until this long after the start of the call.
  std::optional<double> seconds{};
  /// Stop after the `Stats::work` of an earlier run, which repeats that run exactly.
  std::optional<std::uint64_t> work{};
  /// Stop shrinking at this many rows.
  std::optional<std::size_t> target_rows{};
  std::uint64_t seed = 1;
  /// Cover as much as this many rows can.
  std::optional<std::size_t> max_rows{};
  /// Leave `kUnset` in the cells where any value will do. It takes two passes over all tuples.
  bool mark_free_cells = false;

  int threads = 0;  ///< 0 means all cores
  Device device = Device::kAuto;
  std::optional<std::uint64_t> memory{};  ///< in bytes; unset means what is free

  /// Called on the calling thread, at most about twenty times a second.
  std::function<void(const Progress&)> on_progress{};
  /// Set it from any thread or a signal handler: the call returns its best array so far.
  const std::atomic<bool>* cancel = nullptr;

  /// Gets the job's state every `checkpoint_seconds`, with the first array, and when shrinking
  /// ends.
  std::function<void(std::string_view bytes)> on_checkpoint{};
  double checkpoint_seconds = 30;
  /// Bytes from `on_checkpoint` to go on from, on any device. They must outlive the call.
  std::string_view resume{};
};

struct Stats {
  std::uint64_t lower_bound = 0;  ///< no complete array has fewer rows
  std::size_t first_rows = 0;
  double first_seconds = 0;
  double seconds = 0;
  std::uint64_t moves = 0;  ///< cells changed while shrinking
  std::uint64_t work = 0;
  std::uint64_t checks = 0;      ///< rows that a classic algorithm has asked its handler about
  Device device = Device::kCpu;  ///< the one that ran
};

struct Result {
  enum class Stop : std::uint8_t {
    kMinimal,
    kWorkDone,
    kOutOfTime,
    kCancelled,
    kOutOfMemory,
    kDeviceFailed
  };

  Array rows;
  /// Whether every tuple of the goal is covered. False only under `Options::max_rows`.
  bool complete = true;
  Stop stop = Stop::kWorkDone;
  std::string device_error;  ///< with `kDeviceFailed`
  Stats stats;
};

/// A covering array for the model. Every row has been checked against the constraints as written.
Result generate(const Model& model, const Options& options = {});

/// Like `generate`, but starts from `rows`: fills in their `kUnset` cells, leaves out those that
/// break a constraint, adds rows for what is missing, and then shrinks.
Result shrink(const Model& model, const Array& rows, const Options& options = {});

struct Task {
  const Model* model = nullptr;
  Options options{};  ///< `threads` and `device` are the batch's; callbacks come from any thread
};

using Outcome = std::variant<Result, Error>;

/// What `generate` would give for each task: many models, or many seeds of one. Each search runs on
/// one core, or in one block of a GPU, so this suits small and middling models.
std::vector<Outcome> generate_many(std::span<const Task> tasks, Device device = Device::kAuto,
                                   int threads = 0);

/// What can be said about a job without doing it.
struct Info {
  std::uint64_t tuples = 0;  ///< of each term's live values, forbidden ones included
  std::uint64_t lower_bound = 0;
  std::vector<Cell> dead_values;  ///< those that no valid row holds
  std::vector<std::vector<Cell>> forbidden_tuples;
  /// If so, a partial row can be completed exactly when it holds none of `forbidden_tuples`.
  /// If not, they are only some of the minimal ones, and a solver decides the rest.
  bool forbidden_tuples_are_all = true;
  std::uint64_t estimated_rows = 0;
  double estimated_seconds = 0;  ///< to the first array, on one core
  std::uint64_t estimated_bytes = 0;
};

Info describe(const Model& model);

}  // namespace tway
