#include "construct/products.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "construct/field.hpp"

namespace tway::construct {
namespace {

// A column of a product with orthogonal arrays: a column of the factor, and one of each of those.
struct Choice {
  int column;
  /// Field elements, or v for the column that holds the slope. At most one is v.
  std::vector<int> points;
};

std::int64_t growth(int values, int rounds, bool with_slopes) {
  return power(values, rounds) + (with_slopes ? rounds * power(values, rounds - 1) : 0);
}

// The first `count` columns. Those without a slope come first.
std::vector<Choice> list_choices(int count, int factor_columns, int values, int rounds) {
  std::vector<Choice> choices;
  for (int slope = -1; std::ssize(choices) < count; ++slope) {
    const std::int64_t ways = factor_columns * power(values, rounds - (slope < 0 ? 0 : 1));
    for (int way = 0; way < ways && std::ssize(choices) < count; ++way) {
      Choice choice{way % factor_columns, std::vector<int>(rounds, values)};
      int rest = way / factor_columns;
      for (int round = 0; round < rounds; ++round) {
        if (round != slope) choice.points[round] = std::exchange(rest, rest / values) % values;
      }
      choices.push_back(std::move(choice));
    }
  }
  return choices;
}

// `factor` lacks its first `constants` constant rows.
Table multiply_by_lines(Shape shape, const Table& factor, int constants, int rounds) {
  const int v = shape.values;
  const Field field(v);
  const std::vector<Choice> choices = list_choices(shape.columns, factor.columns, v, rounds);
  Table table(shape.columns);
  table.reserve(factor.rows() + rounds * v * (v - 1) + constants);
  for (std::int64_t row = 0; row < factor.rows(); ++row) {
    table.add_row([&](int c) { return factor.row(row)[choices[c].column]; });
  }
  for (int round = 0; round < rounds; ++round) {
    for (int line = v; line < v * v; ++line) {
      table.add_row([&](int c) {
        const int point = choices[c].points[round];
        return point == v ? line / v : field.add(field.multiply(line / v, point), line % v);
      });
    }
  }
  for (int value = 0; value < constants; ++value) {
    table.add_row([&](int c) { return std::ranges::count(choices[c].points, v) > 0 ? 0 : value; });
  }
  return table;
}

}  // namespace

Recipe orthogonal_product(Shape shape, Table factor) {
  const int v = shape.values;
  const int constants = remove_constant_rows(factor, 0, v);
  int rounds = 1;
  while (factor.columns * growth(v, rounds, constants == v) < shape.columns) ++rounds;
  const std::int64_t rows = factor.rows() + constants + rounds * (power(v, 2) - v);
  return {rows, [=] { return multiply_by_lines(shape, factor, constants, rounds); }};
}

Recipe direct_product(Shape shape, Table first, Table second) {
  // The factors give up constant rows of different values, and each covers for the other.
  const int taken = remove_constant_rows(first, 0, shape.values);
  if (taken < shape.values) remove_constant_rows(second, taken, shape.values - taken);
  return {first.rows() + second.rows(), [=] {
            Table table(shape.columns);
            for (std::int64_t row = 0; row < first.rows(); ++row) {
              table.add_row([&](int c) { return first.row(row)[c % first.columns]; });
            }
            for (std::int64_t row = 0; row < second.rows(); ++row) {
              table.add_row([&](int c) { return second.row(row)[c / first.columns]; });
            }
            return table;
          }};
}

}  // namespace tway::construct
