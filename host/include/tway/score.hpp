// Scores batches of candidate rows against what an array already covers, for programs that choose
// rows themselves.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "tway/generate.hpp"

namespace tway {

struct RowScore {
  std::uint64_t new_tuples = 0;  ///< valid tuples of the goal that it holds and no added row does
  std::uint64_t penalty = 0;     ///< minimal forbidden tuples that it holds
  bool operator==(const RowScore&) const = default;
};

/// A `kUnset` cell is in no tuple. Where `Info::forbidden_tuples_are_all` is false, both figures go
/// by the forbidden tuples that `describe` lists.
class RowScorer {
 public:
  /// `threads` is 0 for all cores. Throws `Error`.
  explicit RowScorer(const Model& model, Device device = Device::kAuto, int threads = 0);
  RowScorer(RowScorer&&) noexcept;
  RowScorer& operator=(RowScorer&&) noexcept;
  ~RowScorer();

  /// Counts the row's tuples as covered from now on. Throws `Error` if it is not valid.
  void add(Row row);

  /// One score for each candidate. Large batches are far quicker for each row than small ones.
  std::vector<RowScore> score(const Array& candidates);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tway
