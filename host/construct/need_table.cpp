#include "construct/need_table.hpp"

#include <algorithm>
#include <array>

namespace tway::construct {
namespace {

using kernels::kWordBits;
using kernels::Word;

// So that a count fits in a byte.
constexpr std::size_t kBatch = 252;

/// Byte i of word j counts bit 8 i + j. The words come in threes, which are first added bit by bit.
std::array<Word, 8> count_each_bit(std::span<const Word> words) {
  constexpr Word kLowBits = 0x0101010101010101;
  const std::size_t third = words.size() / 3;
  std::array<Word, 8> counts{};
  for (std::size_t at = 0; at < third; ++at) {
    const Word either = words[at] ^ words[at + third];
    const Word ones = either ^ words[at + 2 * third];
    const Word twos = (words[at] & words[at + third]) | (either & words[at + 2 * third]);
    for (int bit = 0; bit < 8; ++bit)
      counts[bit] += (ones >> bit & kLowBits) + 2 * (twos >> bit & kLowBits);
  }
  return counts;
}

}  // namespace

int NeedTable::words_for(Shape shape) { return divide_up(shape.columns, kWordBits / shape.values); }

double NeedTable::bytes(Shape shape) {
  const auto [t, k, v] = shape;
  return static_cast<double>(choose(k, t - 1)) *
         (real_power(v, t - 2) * words_for(shape) * sizeof(Word) + sizeof(Stem));
}

NeedTable::NeedTable(Shape shape)
    : t_(shape.strength),
      k_(shape.columns),
      v_(shape.values),
      columns_per_word_(kWordBits / v_),
      words_(words_for(shape)),
      codes_(power(v_, t_ - 2)),
      unmet_(times(choose(k_, t_), power(v_, t_ - 1))),
      low_values_(v_ + 1),
      stems_(choose(k_, t_ - 1)) {
  for (int size = 1; size < t_; ++size) {
    for (int column = 0; column < k_; ++column) offsets_.push_back(choose(column, size) * codes_);
  }
  for (int value = 0; value < v_; ++value) {
    low_values_[value + 1] = low_values_[value];
    for (int column = 0; column < columns_per_word_; ++column)
      low_values_[value + 1] |= bit_of(column, value);
  }
  bits_.reserve(stems_.size() * codes_ * words_);
  // From the last column back, so that the sets come in colex order.
  std::vector<char> picked(k_);
  std::fill_n(picked.rbegin(), t_ - 1, 1);
  std::vector<Word> bits(words_);
  do {
    std::ranges::fill(bits, 0);
    for (int column = 0; column < k_; ++column) {
      if (picked[k_ - 1 - column] == 0)
        bits[column / columns_per_word_] |= bit_of(column, 0) * ((Word{1} << v_) - 1);
    }
    for (std::uint32_t code = 0; code < codes_; ++code)
      bits_.insert(bits_.end(), bits.begin(), bits.end());
  } while (std::ranges::next_permutation(picked).found);
}

void NeedTable::draw(std::span<int> row, Random& random) const {
  std::size_t word = random.next() % bits_.size();
  while (bits_[word] == 0) word = word + 1 == bits_.size() ? 0 : word + 1;
  const int bit = kernels::lowest_bit(bits_[word]);
  row[word % words_ * columns_per_word_ + bit / v_] = bit % v_;
  auto index = static_cast<std::uint32_t>(word / words_);
  std::uint32_t code = index % codes_;
  for (int place = t_ - 2, column = k_ - 1; place >= 0; --place, code /= v_) {
    while (offsets_[place * k_ + column] > index) --column;
    index -= offsets_[place * k_ + column];
    row[column] = static_cast<int>(code % v_);
  }
}

/// Goes on from a stem of `size` cells, with those of `cells_` at `from` or later. The one at
/// `through` must be among them, unless it lies before.
NeedTable::Stem* NeedTable::extend(Stem* out, int size, int from, int through, std::uint32_t set,
                                   Stem stem) {
  const std::uint32_t* offsets = &offsets_[size * k_];
  const int later = t_ - 2 - size;
  int end = static_cast<int>(cells_.size()) - later;
  if (through >= from) {
    end = std::min(end, through + 1);
    if (later == 0) from = through;
  }
  for (int at = from; at < end; ++at) {
    const auto [column, value] = cells_[at];
    const int first = size == 0 ? value : stem.first;
    const std::uint32_t code = stem.index * v_ + minus(value, first);
    if (later == 0) {
      *out = {.index = set + offsets[column] + code, .first = first};
      const Word* bits = bits_of(*out++);
      __builtin_prefetch(bits);
      __builtin_prefetch(bits + words_ - 1);
    } else {
      out = extend(out, size + 1, at + 1, through, set + offsets[column], {code, first});
    }
  }
  return out;
}

/// All of the row's, if `through` is -1.
std::span<const NeedTable::Stem> NeedTable::stems_of(std::span<const int> row, int through) {
  cells_.clear();
  int place = -1;
  for (int column = 0; column < k_; ++column) {
    if (column == through) place = static_cast<int>(cells_.size());
    if (row[column] != kFree) cells_.push_back({column, row[column]});
  }
  return {stems_.data(), extend(stems_.data(), 0, 0, place, 0, {0, 0})};
}

void NeedTable::count(std::span<const int> row, int column, int sign, std::span<int> gains) {
  for (std::span<const Stem> stems = stems_of(row, column); !stems.empty();) {
    const std::size_t size = std::min(stems.size(), kBatch);
    for (int word = 0; word < words_; ++word) {
      std::array<Word, kBatch + 2> batch;
      for (std::size_t at = 0; at < size; ++at)
        batch[at] = translated(bits_of(stems[at])[word], stems[at].first);
      batch[size] = batch[size + 1] = 0;
      const std::array<Word, 8> counts = count_each_bit(std::span(batch).first(size + 2));
      const int first = word * columns_per_word_ * v_;
      for (int bit = 0, end = std::min(columns_per_word_ * v_, k_ * v_ - first); bit < end; ++bit)
        gains[first + bit] += sign * static_cast<int>(counts[bit % 8] >> (bit & ~7) & UINT8_MAX);
    }
    stems = stems.subspan(size);
  }
}

void NeedTable::strike(std::span<const int> row) {
  std::vector<Word> held(static_cast<std::size_t>(v_) * words_);
  for (int first = 0; first < v_; ++first) {
    for (int column = 0; column < k_; ++column)
      held[first * words_ + column / columns_per_word_] |=
          bit_of(column, minus(row[column], first));
  }
  std::int64_t met = 0;
  for (const int words = words_; const Stem stem : stems_of(row, -1)) {
    Word* bits = bits_of(stem);
    for (int word = 0; word < words; ++word) {
      const Word both = bits[word] & held[stem.first * words + word];
      met += kernels::count_bits(both);
      bits[word] ^= both;
    }
  }
  // Each need is in t stems.
  unmet_ -= met / t_;
}

}  // namespace tway::construct
