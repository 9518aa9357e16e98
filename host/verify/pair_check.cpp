#include "verify/pair_check.hpp"

#include <algorithm>
#include <array>

#include "verify/shared_bits.hpp"

namespace tway::verifier {
namespace {

constexpr int kStripRows = 32;
constexpr std::size_t kMaxWords = std::size_t{2} << 20;  // 8 MiB
// With more values a strip holds few of the pairs, and sorting the rows by value is quicker.
constexpr int kMaxValues = 16;

// Transposes the low halves of the words, and the high halves, as two squares of bits: swaps the
// off-diagonal quarters of each square, then of each quarter, and so on.
template <int kHalf = kStripRows / 2>
void transpose(std::array<Word, kStripRows>& words) {
  constexpr Word kLowHalves = ~Word{0} / ((Word{1} << kHalf) + 1);
  for (int square = 0; square < kStripRows; square += 2 * kHalf) {
    for (int i = square; i < square + kHalf; ++i) {
      const Word difference = ((words[i] >> kHalf) ^ words[i + kHalf]) & kLowHalves;
      words[i] ^= difference << kHalf;
      words[i + kHalf] ^= difference;
    }
  }
  if constexpr (kHalf > 1) transpose<kHalf / 2>(words);
}

}  // namespace

void PairCheck::start(Rows rows, const Literals& literals) {
  literals_ = &literals;
  rows_left_ = table_.has_masks() ? rows : Rows();
  span_ = {.begin = literals.first_word() * kWordBits, .end = literals.back() + 1};
  strip_size_ = (literals.end_word() - literals.first_word()) * kWordBits + kSharedBitsPadding;
  strip_count_ = 0;
}

bool PairCheck::meets_all_later(Range column) {
  if (column.size() > kMaxValues || column.end >= span_.end) return false;
  while (true) {
    const Strips strips{.words = strips_.data(), .size = strip_size_, .count = strip_count_};
    if (all_share_a_bit(strips, std::max(column.begin - span_.begin, 0),
                        std::max(column.end - span_.begin, 0), span_.size())) {
      return true;
    }
    // Doubling keeps the repeated work in proportion.
    for (std::size_t more = std::max<std::size_t>(strips.count, 1); more > 0; --more) {
      if (!add_strip()) break;
    }
    if (strip_count_ == strips.count) return false;
  }
}

bool PairCheck::add_strip() {
  const std::size_t end = (strip_count_ + 1) * strip_size_;
  if (rows_left_.empty() || end > kMaxWords) return false;
  const Rows rows = rows_left_.first(std::min<std::size_t>(kStripRows, rows_left_.size()));
  rows_left_ = rows_left_.subspan(rows.size());
  if (strips_.size() < end) strips_.resize(end);

  std::uint32_t* out = &strips_[strip_count_++ * strip_size_];
  for (int word = literals_->first_word(); word < literals_->end_word(); ++word) {
    std::array<Word, kStripRows> bits;
    bits.fill(~literals_->word(word));
    for (std::size_t i = 0; i < rows.size(); ++i) bits[i] |= table_.mask(rows[i])[word];
    transpose(bits);
    for (const Word both : bits) *out++ = static_cast<std::uint32_t>(both);
    for (const Word both : bits) *out++ = static_cast<std::uint32_t>(both >> kStripRows);
  }
  std::fill_n(out, kSharedBitsPadding, ~std::uint32_t{0});
  return true;
}

}  // namespace tway::verifier
