#include "construct/roux.hpp"

#include <optional>
#include <vector>

#include "construct/field.hpp"

namespace tway::construct {
namespace {

// Column c is copy c % copies of the narrow arrays' column c / copies.
Table copy_columns(Shape shape, int copies, const Table& triples, const Table& pairs) {
  const int v = shape.values;
  std::optional<Field> field;
  if (copies > 2) field.emplace(v);
  const auto shifted = [&](int value, int slope, int copy) {
    if (value == kFree) return kFree;
    return field ? field->add(value, field->multiply(slope, copy)) : (value + slope * copy) % v;
  };
  Table table(shape.columns);
  for (int slope = 0; slope < v; ++slope) {
    const Table& narrow = slope == 0 ? triples : pairs;
    for (std::int64_t row = 0; row < narrow.rows(); ++row) {
      table.add_row([&](int c) { return shifted(narrow.row(row)[c / copies], slope, c % copies); });
    }
  }
  // Three copies of one column have had the lines so far, and need the parabolas.
  for (int square = 1; field && square < v; ++square) {
    for (int line = 0; line < v * v; ++line) {
      table.add_row([&](int c) {
        return shifted(line % v, shifted(line / v, square, c % copies), c % copies);
      });
    }
  }
  return table;
}

}  // namespace

Recipe roux(Shape shape, int copies, const Recipe& triples, const Recipe& pairs) {
  const int v = shape.values;
  const std::int64_t parabolas = copies > 2 ? times(power(v, 2), v - 1) : 0;
  return {triples.rows + times(pairs.rows, v - 1) + parabolas,
          [=] { return copy_columns(shape, copies, triples.build(), pairs.build()); }};
}

// Some copy must keep apart every two columns to which a tuple gives different values. Their number
// is at most Turan's, and each two polynomials agree at fewer than `digits` points.
std::int64_t hash_power_copies(Shape shape, int digits) {
  std::int64_t unequal_pairs = choose(shape.strength, 2);
  for (int value = 0; value < std::min(shape.values, shape.strength); ++value) {
    unequal_pairs -= choose(divide_up(shape.strength - value, shape.values), 2);
  }
  return unequal_pairs * (digits - 1) + 1;
}

Recipe hash_power(Shape shape, int digits, int q, const Recipe& narrow) {
  if (!narrow.exists()) return {};
  const std::int64_t copies = hash_power_copies(shape, digits);
  return {times(copies, narrow.rows - 1) + 1, [=] {
            const Field field(q);
            Table source = narrow.build();
            remove_constant_rows(source, 0, 1);
            Table table(shape.columns);
            std::vector<int> hashes(shape.columns);
            for (int point = 0; point < copies; ++point) {
              for (int c = 0; c < shape.columns; ++c) {
                hashes[c] = 0;
                for (int i = 0, rest = c; i < digits; ++i, rest /= q) {
                  hashes[c] = field.add(field.multiply(hashes[c], point), rest % q);
                }
              }
              for (std::int64_t row = 0; row < source.rows(); ++row) {
                table.add_row([&](int c) { return source.row(row)[hashes[c]]; });
              }
            }
            table.add_row([](int /*column*/) { return 0; });
            return table;
          }};
}

}  // namespace tway::construct
