// The array with its hidden columns. Rows also get a mask of their literals, unless that would have
// more words than the row has cells, as with a few very large columns.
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
  std::vector<RowNumber> scratch_;
  std::vector<RowNumber> ends_;  // of the rows with kUnset, then of those with each value
};

class Table {
 public:
  Table(const Model& model, const Layout& layout, const Array& rows);

  /// Takes a valid row with its hidden columns. Different rows may be entered at the same time.
  void enter(RowNumber row, Row whole);

  void split(Rows rows, Column column, RowsByValue& by_value) const;

  /// Erases the literals that any of the rows holds.
  void erase_held(Rows rows, Literals& literals) const;

  [[nodiscard]] bool has_masks() const { return mask_words_ != 0; }
  [[nodiscard]] std::span<const Word> mask(RowNumber row) const {
    return std::span(masks_).subspan(row * mask_words_, mask_words_);
  }

 private:
  [[nodiscard]] Value value(RowNumber row, Column column) const {
    return column < parameters_ ? rows_[row][column] : hidden_[column - parameters_][row];
  }

  const Layout& layout_;
  const Array& rows_;
  Column parameters_;
  std::vector<std::vector<Value>> hidden_;  // by column, then row
  std::size_t mask_words_;
  std::vector<Word> masks_;
};

}  // namespace tway::verifier
