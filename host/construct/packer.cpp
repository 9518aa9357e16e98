#include "construct/packer.hpp"

namespace tway::construct {

using kernels::kWordBits;
using kernels::Word;

// The number of rows, if none fits.
std::int64_t Packer::best_row(std::span<const int> columns, std::span<const int> values) {
  const std::int64_t rows = table_.rows();
  std::int64_t best = rows;
  int most_held = -1;
  Cost looks = 0;
  for (std::int64_t word = 0; word * kWordBits < rows; ++word, ++looks) {
    Word fits = ~Word{0};
    for (int i = 0; i < shape_.strength; ++i) fits &= open(word, columns[i], values[i]);
    for (; fits != 0; fits &= fits - 1, ++looks) {
      const std::int64_t row = word * kWordBits + kernels::lowest_bit(fits);
      if (row >= rows) break;
      int held = 0;
      for (const int column : columns) held += table_.row(row)[column] == kFree ? 0 : 1;
      if (held <= most_held) continue;
      most_held = held;
      best = row;
    }
  }
  budget_.spend((10 + 2 * looks) * shape_.strength);
  return best;
}

bool Packer::add(std::span<const int> columns, std::span<const int> values) {
  if (!budget_.affords(1)) return false;
  const std::int64_t row = best_row(columns, values);
  if (row == table_.rows()) {
    if (row % kWordBits == 0) open_.resize(open_.size() + shape_.columns * shape_.values, ~Word{0});
    table_.add_row([](int /*column*/) { return kFree; });
  }
  for (int i = 0; i < shape_.strength; ++i) {
    table_.row(row)[columns[i]] = values[i];
    for (int other = 0; other < shape_.values; ++other) {
      if (other != values[i]) open(row / kWordBits, columns[i], other) &= ~kernels::bit_of(row);
    }
  }
  return true;
}

}  // namespace tway::construct
