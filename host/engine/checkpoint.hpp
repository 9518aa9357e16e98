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
  bool descending = false;
  std::vector<kernels::Literal> best;
  std::vector<std::uint32_t> loss, moved_at;
  std::vector<int> gaps, heavy;
  std::vector<kernels::WeightSlot> weights;
};

struct EngineState {
  std::vector<kernels::Literal> cells;
  GrowthState growth;
  std::uint64_t first_rows = 0;  ///< 0 while growing
  std::optional<SearchSnapshot> search;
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
