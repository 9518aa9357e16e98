// Groups under which an array can be closed. Such an array is the orbits of a few starter rows, and
// covers a whole orbit of tuples whenever it covers one. The groups follow Chateauneuf, Colbourn
// and Kreher, "Covering arrays of strength three", 1999, and Meagher and Stevens, "Group
// construction of covering arrays", 2005.
#pragma once

#include <vector>

#include "construct/table.hpp"

namespace tway::construct {

using Permutation = std::vector<int>;

/// The maps x -> a x + b on each of a few runs of `length` points. Points after the runs stay.
struct AffineGroup {
  int length = 1;
  int runs = 0;
  /// Whether the arithmetic is that of GF(length). If not, it is modulo `length`, and a is 1.
  bool over_field = false;
  /// The order of the group from which a comes.
  int multipliers = 1;

  [[nodiscard]] int order() const { return length * multipliers; }
  [[nodiscard]] int moved() const { return length * runs; }
  /// Element i has b = i % length.
  [[nodiscard]] std::vector<Permutation> elements(int points) const;
};

struct Symmetry {
  Shape shape;
  /// It leaves at most the last column in place.
  AffineGroup on_columns;
  /// Renames the values of all columns alike. Extra rows cover the tuples of the values that stay.
  AffineGroup on_values;
  /// Renames the last column's values as the others shift, so that one starter shows it several.
  AffineGroup on_last_column;
  /// Whether there are constant rows for the values that move.
  bool constant_rows = false;
  /// A covering array for the values that stay.
  Recipe filler;

  [[nodiscard]] int order() const { return on_columns.order() * on_values.order(); }
  [[nodiscard]] std::int64_t rows(int starters) const {
    return std::int64_t{starters} * order() + filler.rows + (constant_rows ? on_values.moved() : 0);
  }
  /// Whether the rows that no starter gives hold these values, in columns that may include the
  /// last.
  [[nodiscard]] bool gives(std::span<const int> values, bool with_last_column) const;
  /// The whole array, from the rows that the group on columns makes of the starters.
  [[nodiscard]] Table develop(const Table& shifted) const;
};

/// Groups for the shape's columns or a few more, whose orbits fit in `rows_to_beat` rows.
std::vector<Symmetry> list_symmetries(Shape shape, std::int64_t rows_to_beat);

}  // namespace tway::construct
