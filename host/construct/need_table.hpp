// The tuples that no row holds yet, under the cyclic group on values. A tuple and its v translates
// are one *need*. A *stem* is t - 1 cells, translated so that the first is 0. It has a bit for each
// literal that makes an unmet need with it, so one load tells what every other cell could gain.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "construct/budget.hpp"
#include "construct/table.hpp"

namespace tway::construct {

class NeedTable {
 public:
  static constexpr int kMostValues = 32;

  /// The strength must be at least 3.
  explicit NeedTable(Shape shape);

  static int words_for(Shape shape);
  static double bytes(Shape shape);

  [[nodiscard]] bool is_empty() const { return unmet_ == 0; }
  /// Writes a random unmet need into a row of free cells.
  void draw(std::span<int> row, Random& random) const;
  /// For each stem of the row through that column, adds `sign` to the gain of each literal that it
  /// lacks. Gains are by column and then value.
  void count(std::span<const int> row, int column, int sign, std::span<int> gains);
  /// The row must have no free cell.
  void strike(std::span<const int> row);

 private:
  using Word = kernels::Word;
  struct Stem {
    std::uint32_t index;
    int first;  ///< the row's value in its first column
  };
  struct Cell {
    int column, value;
  };

  [[nodiscard]] Word bit_of(int column, int value) const {
    return Word{1} << (column % columns_per_word_ * v_ + value);
  }
  [[nodiscard]] int minus(int a, int b) const { return a - b + (a < b ? v_ : 0); }
  /// Adds `shift` to the value of every literal.
  [[nodiscard]] Word translated(Word bits, int shift) const {
    return (bits << shift & ~low_values_[shift]) | (bits >> (v_ - shift) & low_values_[shift]);
  }
  Word* bits_of(Stem stem) { return &bits_[std::size_t{stem.index} * words_]; }

  std::span<const Stem> stems_of(std::span<const int> row, int through);
  Stem* extend(Stem* out, int size, int from, int through, std::uint32_t set, Stem stem);

  int t_, k_, v_;
  int columns_per_word_, words_;
  std::uint32_t codes_;  ///< stems for each set of columns
  std::int64_t unmet_;
  /// For each place in a set and each column there, what it adds to a stem's index.
  std::vector<std::uint32_t> offsets_;
  /// For each value, the bits of the lower ones in every column.
  std::vector<Word> low_values_;
  std::vector<Word> bits_;
  std::vector<Cell> cells_;
  std::vector<Stem> stems_;
};

}  // namespace tway::construct
