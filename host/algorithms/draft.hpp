// Rows that AETG and DDA fix a cell at a time, and what each value of a column would add to one.
//
// While few tuples are missing, a value's gain comes from the listed tuples that have it. While
// many are, the scan counts them for all drafts at once.
#pragma once

#include "algorithms/core.hpp"

namespace tway {

struct Draft {
  std::vector<Value> row;
  std::vector<Column> order;  ///< the columns still to fix, the next one last
  /// For each literal: 0 if the row has it, or a code for why not. A tuple's codes add up.
  std::vector<int> lack;
};

class Drafting {
 public:
  explicit Drafting(Run::Core& core);

  /// With its unfixed columns in random order.
  Draft start(std::vector<Value> row);
  void fix(Draft& draft, Column column, Value value) const;

  /// For each value of the next column of each unfinished draft, in order: the missing tuples that
  /// it completes.
  void gains(std::span<const Draft> drafts, std::vector<std::uint64_t>& out);
  /// The same, scaled, plus a share of each tuple that would lack one more cell: 1 over the number
  /// of that cell's values.
  std::uint64_t density(const Draft& draft, Column column, Value value);

 private:
  void tally(std::span<const Draft> drafts, std::vector<std::uint64_t>& out);

  Run::Core& core_;
  int unfixed_;  ///< plus its column's size, the code of an unfixed literal
  std::vector<int> empty_lack_;
  std::vector<std::uint64_t> shares_;  ///< by the sum of the codes, up to that of a clash
  kernels::Buffer<Literal> cells_{core_.executors.main};
  kernels::Buffer<kernels::Count> counts_{core_.executors.main};
  int loaded_rows_ = -1;
  kernels::Planes planes_{};
};

}  // namespace tway
