// Arrays whose columns all have the same values, and the recipes that promise them.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "construct/numbers.hpp"

namespace tway::construct {

inline constexpr int kFree = -1;

/// Written t, k and v in the papers and in comments.
struct Shape {
  int strength = 0;
  int columns = 0;
  int values = 0;

  auto operator<=>(const Shape&) const = default;
};

struct Table {
  int columns = 0;
  std::vector<int> cells;

  explicit Table(int width, std::vector<int> first_cells = {})
      : columns(width), cells(std::move(first_cells)) {}

  [[nodiscard]] std::int64_t rows() const { return std::ssize(cells) / columns; }
  [[nodiscard]] std::span<const int> row(std::int64_t index) const {
    return {cells.data() + index * columns, static_cast<std::size_t>(columns)};
  }
  [[nodiscard]] std::span<int> row(std::int64_t index) {
    return {cells.data() + index * columns, static_cast<std::size_t>(columns)};
  }
  void reserve(std::int64_t count) { cells.reserve(count * columns); }
  /// Appends the row whose cells are `cell(column)`.
  template <class Cell>
  void add_row(const Cell& cell) {
    for (int column = 0; column < columns; ++column) cells.push_back(cell(column));
  }
  /// The last row takes its place.
  void remove_row(std::int64_t index);
};

/// A covering array whose size is known before it is built. The default promises nothing.
struct Recipe {
  std::int64_t rows = kTooMany;
  std::function<Table()> build;

  [[nodiscard]] bool exists() const { return rows < kTooMany; }
  void keep_smaller(Recipe other) {
    if (other.rows < rows) *this = std::move(other);
  }
};

Recipe recipe_of(Table table);

/// Cuts columns off the end, or adds free ones.
Table with_columns(Table table, int columns);

/// Renames the values of each column so that the row holds `value` throughout.
void make_constant(Table& table, std::int64_t row, int value);

/// Takes out up to `most` rows that differ from each other in every column, and renames values so
/// that those rows were constant, at `first`, `first + 1` and so on. Returns how many, at least 1.
int remove_constant_rows(Table& table, int first, int most);

}  // namespace tway::construct
