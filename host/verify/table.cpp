#include "verify/table.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace tway::verifier {
namespace {

// `holds_all_pairs` takes the partners this many words at a time.
constexpr int kBlockWords = 2;
using Block = std::array<Word, kBlockWords>;
constexpr int kMaxShortcutValues = 255;
// It looks for an early end this often. With fewer, the end is too hard to predict.
constexpr std::size_t kRowsPerValue = 12;

// A row is marked by its mask or by its cells, whichever takes fewer steps.
std::size_t mask_words(const Layout& layout) {
  const int words = word_of(layout.literal_count() - 1) + 1;
  return words <= layout.column_count() ? words : 0;
}

}  // namespace

Table::Table(const Layout& layout, std::size_t rows)
    : layout_(layout),
      width_(layout.column_count()),
      mask_words_(mask_words(layout)),
      cells_(rows * width_, kUnset),
      masks_(rows * mask_words_ + kBlockWords) {}  // a block may reach past the last row

void Table::set_row(RowNumber row, Row values) {
  for (Column column = 0; column < layout_.column_count(); ++column) {
    cells_[row * width_ + column] = values[column];
    if (values[column] == kUnset || mask_words_ == 0) continue;
    const Literal literal = layout_.literal({.column = column, .value = values[column]});
    masks_[row * mask_words_ + word_of(literal)] |= bit_of(literal);
  }
}

void Table::split(Rows rows, Column column, RowsByValue& by_value) const {
  static_assert(kUnset == -1);
  const auto bucket = [&](RowNumber row) { return cells_[row * width_ + column] + 1; };
  std::vector<RowNumber>& next = by_value.ends_;
  next.assign(layout_.range(column).size() + 1, 0);
  for (const RowNumber row : rows) ++next[bucket(row)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), RowNumber{0});
  by_value.rows_.resize(rows.size());
  for (const RowNumber row : rows) by_value.rows_[next[bucket(row)]++] = row;
}

void Table::erase_held(Rows rows, Literals& literals) const {
  for (const RowNumber row : rows) {
    if (literals.empty()) return;
    if (mask_words_ != 0) {
      literals.erase(std::span(masks_).subspan(row * mask_words_, mask_words_));
      continue;
    }
    for (Column column = 0; column < layout_.column_count(); ++column) {
      const Value value = cells_[row * width_ + column];
      if (value != kUnset) literals.erase(layout_.literal({.column = column, .value = value}));
    }
  }
}

bool Table::holds_all_pairs(Rows rows, Column column, const Literals& values,
                            const Literals& partners) const {
  const Range range = layout_.range(column);
  if (mask_words_ == 0 || range.size() > kMaxShortcutValues) return false;
  const std::size_t batch = kRowsPerValue * range.size();

  // By value + 1, the partners that no row has yet held with it.
  std::array<Block, kMaxShortcutValues + 1> unseen;
  for (int first = partners.first_word(); first < partners.end_word(); first += kBlockWords) {
    Block wanted;
    for (int i = 0; i < kBlockWords; ++i) wanted[i] = partners.word(first + i);
    unseen[0] = {};
    for (Value value = 0; value < range.size(); ++value) {
      unseen[value + 1] = values.contains(range.begin + value) ? wanted : Block{};
    }

    Rows left = rows;
    for (Word any_unseen = 1; any_unseen != 0;) {
      if (left.empty()) return false;
      const Rows now = left.first(std::min(batch, left.size()));
      left = left.subspan(now.size());
      const Value* cells = &cells_[column];
      const Word* masks = &masks_[first];
      const std::size_t width = width_;
      const std::size_t words = mask_words_;
      for (const RowNumber row : now) {
        Block& target = unseen[cells[row * width] + 1];
        Block block = target;
        for (int i = 0; i < kBlockWords; ++i) block[i] &= ~masks[row * words + i];
        target = block;
      }
      any_unseen = 0;
      for (const Block& block : std::span(unseen).subspan(1, range.size())) {
        for (const Word word : block) any_unseen |= word;
      }
    }
  }
  return true;
}

}  // namespace tway::verifier
