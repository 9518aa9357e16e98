// An array of fixed size that SA and TS change a cell at a time, and the search for that size.
//
// The engine's search state (kernels/search_state.hpp) does the counting: each cell's loss, and the
// gaps. It knows no constraint, so struck tuples are taken out of both here.
#pragma once

#include <unordered_set>

#include "algorithms/core.hpp"
#include "engine/shrinker.hpp"

namespace tway {

struct CellMove {
  int row;
  Column column;
  Value value;
  std::int64_t more_missing = 0, more_penalty = 0;

  [[nodiscard]] double effect(double penalty_weight) const {
    return static_cast<double>(more_missing) + penalty_weight * static_cast<double>(more_penalty);
  }
};

class Board {
 public:
  Board(Run::Core& core, Handler& handler, Array rows);

  [[nodiscard]] const Array& rows() const { return rows_; }
  [[nodiscard]] int missing() const { return shrinker_->search().counters->gaps; }
  [[nodiscard]] std::span<const Literal> gap(int index) const;
  [[nodiscard]] std::int64_t penalty() const { return penalty_; }
  [[nodiscard]] std::int64_t penalty_of(int row) const { return penalties_[row]; }
  [[nodiscard]] bool solved() const { return missing() == 0 && penalty_ == 0; }

  /// Nothing if it changes nothing, or the handler calls it invalid.
  std::optional<CellMove> weigh(int row, Column column, Value value);
  /// One cell and value, drawn evenly.
  CellMove random_move();
  void apply(const CellMove& move);

 private:
  [[nodiscard]] bool is_struck(const Literal* tuple) const;
  [[nodiscard]] int gain(Row row, Literal literal) const;
  [[nodiscard]] std::int64_t loss(int row, Column column);

  Run::Core& core_;
  Handler& handler_;
  Array rows_;
  std::vector<std::int64_t> penalties_;
  std::int64_t penalty_ = 0;
  std::unordered_set<kernels::Word> struck_keys_;
  Workspace workspace_{core_.problem, core_.executors.cpu};
  std::optional<Shrinker> shrinker_;
};

/// A complete array of the given number of rows, if one is found. With `clean` it starts from rows
/// that have no penalty.
using Attempt = std::function<std::optional<Array>(int rows, bool clean)>;

/// The smallest array that a search by thirds finds, from the product of the largest domains up to
/// five times that of the largest alone. The upper end is doubled while nothing is found, and
/// attempts are then clean, or more rows would only be more to repair. The size below the result is
/// tried `retries` more times. With `goes_below`, an array at the lower end leads to five smaller
/// sizes, and so on.
Array search_sizes(Run& run, const Attempt& attempt, int retries, bool goes_below);

}  // namespace tway
