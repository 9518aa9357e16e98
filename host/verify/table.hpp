// The array with its hidden columns, and the three loops over its rows that the walk needs.
// It takes four bytes a cell, and at most eight more for a mask of each row's literals.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tway/array.hpp"
#include "verify/layout.hpp"
#include "verify/literals.hpp"

namespace tway::verifier {

using RowNumber = std::uint32_t;
using Rows = std::span<const RowNumber>;

/// Some rows, sorted by their value in one column.
class RowsByValue {
 public:
  [[nodiscard]] Rows with(Value value) const {
    return Rows(rows_).subspan(ends_[value], ends_[value + 1] - ends_[value]);
  }

 private:
  friend class Table;
  std::vector<RowNumber> rows_;
  std::vector<RowNumber> ends_;  // of the rows with kUnset, then of those with each value
};

class Table {
 public:
  /// Every cell starts as `kUnset`.
  Table(const Layout& layout, std::size_t rows);

  /// Once for each row; different rows may be set at the same time.
  void set_row(RowNumber row, Row values);

  void split(Rows rows, Column column, RowsByValue& by_value) const;

  /// Erases the literals that any of the rows holds.
  void erase_held(Rows rows, Literals& literals) const;

  /// A shortcut for the usual case. True only if, for each of `values` that is of `column` and each
  /// of `partners`, one of the rows holds both. False says nothing.
  [[nodiscard]] bool holds_all_pairs(Rows rows, Column column, const Literals& values,
                                     const Literals& partners) const;

 private:
  const Layout& layout_;
  std::size_t width_;
  std::size_t mask_words_;  // 0 if the rows have no masks
  std::vector<Value> cells_;
  std::vector<Word> masks_;
};

}  // namespace tway::verifier
