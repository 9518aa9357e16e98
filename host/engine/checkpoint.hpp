// A job's saved state. docs/checkpoints.md has the format.
//
// The rows in the model's own terms are all that a later engine needs. The rest lets this engine go
// on exactly as if it had never stopped.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/search_state.hpp"
#include "tway/generate.hpp"

namespace tway {

/// What growth by columns carries from one column to the next, besides the rows.
struct GrowthState {
  kernels::Random random{0};
  int next_column = 0;
  int rows_before = 0;  ///< at the start of the last column that used a list
  bool shuffled = false;
  double random_share = 0;  ///< 0 until the first column that uses a list
  kernels::Word sample = ~kernels::Word{0};
  /// About how many tuples were left uncovered for want of rows; 0 only if none was.
  double left_out = 0;
};

/// A search between two steps. Tables of cells are [column][row].
struct SearchSnapshot {
  kernels::SearchCounters counters{};
  int origin = 0;
  std::vector<kernels::Literal> cells, best;
  std::vector<std::uint32_t> loss, moved_at;
  std::vector<int> gaps, heavy;
  std::vector<kernels::WeightSlot> weights;
  int weighed_rows = 0;  ///< what the rarities are for
};

struct PortfolioTotals {
  std::uint64_t other_work = 0, other_moves = 0;  ///< than what the lanes have counted
  std::uint64_t slice_left = 0;                   ///< of one that a limit on work has cut short
  std::uint64_t slice_began = 0;                  ///< in the work of all lanes
  int first_rows = 0;
  int rows_before = 0;  ///< the best at the start of the last slice
  int origins = 0;
  bool descending = false;
};

struct PortfolioState {
  PortfolioTotals totals;
  std::vector<SearchSnapshot> lanes;
};

/// See engine/rounds.hpp.
struct RoundState {
  std::uint64_t work = 0;     ///< spent on rounds
  std::uint64_t next_at = 0;  ///< in the job's whole work
  std::uint64_t lower_bound = 0;
  int fruitless_bounds = 0;  ///< rounds in a row
  int starter_rows = 0;      ///< of the last one that was given to the search
  bool tries_starters = false, starter_has_led = false;
};

/// What a result says of the best array so far.
struct Standing {
  std::uint64_t first_rows = 0;  ///< 0 while growing
  std::uint64_t moves = 0, work = 0;
  bool complete = true;
};

struct EngineState {
  std::vector<kernels::Literal> cells;  ///< the best array, or the one that is growing
  GrowthState growth;
  Standing standing;
  RoundState rounds;
  std::optional<PortfolioState> portfolio;
};

struct Checkpoint {
  Array rows;  ///< the best array; while growing, the partial rows
  std::optional<EngineState> engine;
};

std::string encode(const Checkpoint& checkpoint, const Model& model, const Options& options);

/// Throws `Error` if the bytes are damaged, or of another model or row limit. Leaves the engine's
/// state out if another seed or revision of the engine made it.
Checkpoint decode(std::string_view bytes, const Model& model, const Options& options);

/// The same for models with the same columns, rules, goal and required rows, in every release.
kernels::Word fingerprint(const Model& model);

}  // namespace tway
