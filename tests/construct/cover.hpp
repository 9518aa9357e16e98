// A brute-force cover check that shares nothing with the constructions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "construct/table.hpp"

namespace tway::construct {

/// The sets of columns in which some tuple is missing. Free cells cover nothing.
inline std::vector<std::vector<int>> uncovered_sets(const std::vector<int>& cells,
                                                    const std::vector<int>& sizes, int strength) {
  std::vector<std::vector<int>> uncovered;
  std::vector<char> picked(sizes.size());
  std::fill_n(picked.begin(), strength, 1);
  do {
    std::vector<int> set;
    std::size_t tuples = 1;
    for (int column = 0; column < std::ssize(sizes); ++column) {
      if (picked[column] == 0) continue;
      set.push_back(column);
      tuples *= sizes[column];
    }
    std::vector<char> seen(tuples);
    for (std::size_t row = 0; row < cells.size(); row += sizes.size()) {
      std::size_t code = 0;
      bool is_whole = true;
      for (const int column : set) {
        const int cell = cells[row + column];
        is_whole = is_whole && cell >= 0 && cell < sizes[column];
        code = code * sizes[column] + cell;
      }
      if (is_whole) seen[code] = 1;
    }
    if (std::ranges::count(seen, 0) > 0) uncovered.push_back(set);
  } while (std::ranges::prev_permutation(picked).found);
  return uncovered;
}

inline bool covers(const Table& table, Shape shape) {
  const auto is_cell = [&](int cell) { return cell >= kFree && cell < shape.values; };
  return table.columns == shape.columns && std::ranges::all_of(table.cells, is_cell) &&
         uncovered_sets(table.cells, std::vector(shape.columns, shape.values), shape.strength)
             .empty();
}

/// Whether the recipe builds a covering array with the rows that it promised.
inline bool delivers(const Recipe& recipe, Shape shape) {
  if (!recipe.exists()) return false;
  const Table table = recipe.build();
  return table.rows() == recipe.rows && covers(table, shape);
}

}  // namespace tway::construct
