#include "verify/table.hpp"

#include <algorithm>
#include <numeric>

namespace tway::verifier {
namespace {

std::size_t mask_words(const Layout& layout) {
  const int words = word_of(layout.literal_count() - 1) + 1;
  return words <= layout.column_count() ? words : 0;
}

}  // namespace

Table::Table(const Model& model, const Layout& layout, const Array& rows)
    : layout_(layout),
      rows_(rows),
      parameters_(static_cast<Column>(model.parameters.size())),
      hidden_(model.hidden.size(), std::vector<Value>(rows.size(), kUnset)),
      mask_words_(mask_words(layout)),
      masks_(rows.size() * mask_words_) {}

void Table::enter(RowNumber row, Row whole) {
  for (Column column = 0; column < layout_.column_count(); ++column) {
    if (column >= parameters_) hidden_[column - parameters_][row] = whole[column];
    if (whole[column] == kUnset || !has_masks()) continue;
    const Literal literal = layout_.literal({.column = column, .value = whole[column]});
    masks_[row * mask_words_ + word_of(literal)] |= bit_of(literal);
  }
}

// A counting sort. Each step has a loop of its own, which measured a quarter quicker than two.
void Table::split(Rows rows, Column column, RowsByValue& by_value) const {
  std::vector<RowNumber>& next = by_value.ends_;
  std::vector<RowNumber>& places = by_value.scratch_;  // first the bucket, then the place in it
  next.assign(layout_.range(column).size() + 1, 0);
  places.resize(rows.size());
  by_value.rows_.resize(rows.size());

  std::ranges::transform(rows, places.begin(),
                         [this, column](RowNumber row) { return value(row, column) - kUnset; });
  for (const RowNumber bucket : places) ++next[bucket];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), RowNumber{0});
  for (RowNumber& place : places) place = next[place]++;
  for (std::size_t i = 0; i < rows.size(); ++i) by_value.rows_[places[i]] = rows[i];
}

void Table::erase_held(Rows rows, Literals& literals) const {
  for (const RowNumber row : rows) {
    if (literals.empty()) return;
    if (has_masks()) {
      literals.erase(mask(row));
      continue;
    }
    for (Column column = 0; column < layout_.column_count(); ++column) {
      const Cell cell{.column = column, .value = value(row, column)};
      if (cell.value != kUnset) literals.erase(layout_.literal(cell));
    }
  }
}

}  // namespace tway::verifier
