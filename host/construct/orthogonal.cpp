#include "construct/orthogonal.hpp"

#include <algorithm>
#include <vector>

#include "construct/field.hpp"

namespace tway::construct {
namespace {

// A row for each list of t digits, whose cells are `cell(digits, column)`.
template <class Cell>
Table tabulate(Shape shape, const Cell& cell) {
  const std::int64_t rows = power(shape.values, shape.strength);
  Table table(shape.columns);
  table.reserve(rows);
  std::vector<int> digits(shape.strength);
  for (std::int64_t row = 0; row < rows; ++row) {
    table.add_row([&](int column) { return cell(digits, column); });
    for (int i = shape.strength - 1; i >= 0 && ++digits[i] == shape.values; --i) digits[i] = 0;
  }
  return table;
}

Table zero_sum(Shape shape) {
  return tabulate(shape, [&](const std::vector<int>& digits, int column) {
    if (column < shape.strength) return digits[column];
    int sum = 0;
    for (const int digit : digits) sum += shape.values - digit;
    return sum % shape.values;
  });
}

Table bush(Shape shape) {
  const Field field(shape.values);
  return tabulate(shape, [&](const std::vector<int>& coefficients, int column) {
    if (column >= shape.values) return coefficients[column - shape.values];
    int value = 0;
    for (const int next : coefficients) value = field.add(field.multiply(value, column), next);
    return value;
  });
}

// Drops the highest value. One row holds nothing else. A second row goes as well, since the cells
// that held the value can stand in for any of its cells.
void fuse_one(Table& table, int value) {
  make_constant(table, table.rows() - 1, value);
  table.remove_row(table.rows() - 1);
  const auto last = table.row(table.rows() - 1);
  std::ranges::replace(last, value, kFree);
  for (std::int64_t row = 0; row < table.rows() - 1; ++row) {
    const auto cells = table.row(row);
    for (int column = 0; column < table.columns; ++column) {
      if (cells[column] == value) cells[column] = last[column];
    }
  }
  table.remove_row(table.rows() - 1);
}

}  // namespace

Recipe orthogonal_array(Shape shape) {
  const auto [t, k, v] = shape;
  if (t == 1 || k <= t + 1) return {power(v, t), [shape] { return zero_sum(shape); }};
  const int most_columns = v + (t == 3 && v % 2 == 0 ? 2 : 1);
  if (k > most_columns || !is_prime_power(v)) return {};
  return {power(v, t), [shape] { return bush(shape); }};
}

Recipe multiply_values(const Recipe& high, const Recipe& low, int low_values) {
  return {times(high.rows, low.rows), [=] {
            const Table highs = high.build();
            const Table lows = low.build();
            Table table(highs.columns);
            table.reserve(highs.rows() * lows.rows());
            for (std::int64_t row = 0; row < highs.rows() * lows.rows(); ++row) {
              const auto a = highs.row(row / lows.rows());
              const auto b = lows.row(row % lows.rows());
              table.add_row([&](int c) {
                return a[c] == kFree || b[c] == kFree ? kFree : a[c] * low_values + b[c];
              });
            }
            return table;
          }};
}

Recipe fuse(const Recipe& recipe, int from, int to) {
  if (!recipe.exists() || from == to) return recipe;
  return {recipe.rows - 2 * (from - to), [=] {
            Table table = recipe.build();
            for (int value = from - 1; value >= to; --value) fuse_one(table, value);
            return table;
          }};
}

}  // namespace tway::construct
