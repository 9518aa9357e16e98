// All of a model's minimal forbidden tuples (MFTs). A partial row can be completed exactly when it
// holds none.
#pragma once

#include "algorithms/core.hpp"

namespace tway {

class ForbiddenTuples {
 public:
  /// Throws `Error` if they are too many to derive.
  explicit ForbiddenTuples(Run::Core& core);

  [[nodiscard]] bool any_in(Row row) const;
  [[nodiscard]] bool any_through(Row row, Column column) const {
    if (row[column] == kUnset) return false;
    return !masks_.view().allows(core_.literal(column, row[column]),
                                 [&](Literal other) { return core_.holds(row, other); });
  }

  [[nodiscard]] std::uint64_t count_in(Row row) const;
  std::uint64_t count_through(Row row, Column column);
  /// With the score kernel.
  std::vector<std::uint64_t> count_in(const Array& rows) { return scorer_.score(list_, rows); }

 private:
  ForbiddenTuples(Run::Core& core, const std::vector<Tuple>& tuples);

  Run::Core& core_;
  MaskTables masks_;
  TupleList list_;
  std::vector<Column> first_columns_;
  ListScorer scorer_{core_, core_.executors.main};
};

}  // namespace tway
