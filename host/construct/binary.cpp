#include "construct/binary.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace tway::construct {
namespace {

constexpr int kCodeLength = 16;
constexpr int kCodeStrength = 7;

// The Gray image of a word of the octacode: the extended cyclic code over the integers modulo 4
// whose generator is the Hensel lift of x^3 + x + 1 (Hammons, Kumar, Calderbank, Sloane and Sole,
// 1994).
std::array<int, kCodeLength> code_word(int message) {
  constexpr std::array kGenerator{3, 1, 2, 1};
  std::array<int, kCodeLength / 2> digits{};
  for (int i = 0; i < 4; ++i, message /= 4) {
    for (int j = 0; j < 4; ++j) digits[i + j] += message % 4 * kGenerator[j];
    digits.back() += message % 4;
  }
  std::array<int, kCodeLength> bits{};
  for (int i = 0; i < kCodeLength; ++i) bits[i] = (digits[i / 2] + i % 2) / 2 % 2;
  return bits;
}

}  // namespace

Recipe kleitman_spencer(int columns) {
  int rows = 4;
  while (choose(rows - 1, divide_up(rows, 2)) < columns) ++rows;
  return {rows, [=] {
            // Columns are distinct sets of just over half of the rows but the last.
            std::vector<int> members(rows - 1);
            std::fill_n(members.begin(), divide_up(rows, 2), 1);
            Table table(columns);
            table.cells.resize(rows * columns);
            for (int column = 0; column < columns; ++column) {
              for (int row = 0; row < rows - 1; ++row) table.row(row)[column] = members[row];
              std::ranges::prev_permutation(members);
            }
            return table;
          }};
}

Recipe johnson_entringer(Shape shape) {
  const int k = shape.columns;
  if (k != shape.strength + 2 || power(2, k) == kTooMany) return {};
  return {power(2, k) / 3, [k] {
            // The layers farthest from the middle, modulo 3, are the smallest class.
            const int residue = k % 2 == 0 ? (k / 2 + 1) % 3 : (k / 2 + 2) % 3;
            Table table(k);
            for (std::uint64_t word = 0; word >> k == 0; ++word) {
              if (std::popcount(word) % 3 != residue) continue;
              table.add_row([&](int column) { return static_cast<int>(word >> column & 1); });
            }
            return table;
          }};
}

Recipe nordstrom_robinson(Shape shape) {
  const int shortened = kCodeStrength - shape.strength;
  if (shortened < 0 || shape.columns > kCodeLength - shortened) return {};
  return {power(2, shape.strength + 1), [=] {
            Table table(shape.columns);
            for (int message = 0; message < power(2, kCodeStrength + 1); ++message) {
              const auto bits = code_word(message);
              if (std::count(bits.begin(), bits.begin() + shortened, 1) > 0) continue;
              table.add_row([&](int column) { return bits[shortened + column]; });
            }
            return table;
          }};
}

}  // namespace tway::construct
