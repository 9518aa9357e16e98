#include "construct/widening.hpp"

namespace tway::construct {

double widening_factor(Shape shape, std::span<const int> leading_sizes) {
  const auto [t, k, v] = shape;
  if (leading_sizes.empty() || t == 0) return 1;
  const auto earlier = leading_sizes.first(leading_sizes.size() - 1);
  return widening_factor(shape, earlier) +
         widening_factor({t - 1, k - 1, v}, earlier) * (leading_sizes.back() - v) / v;
}

Recipe widen(Shape shape, std::span<const int> leading_sizes, Catalog& catalog) {
  const auto [t, k, v] = shape;
  if (t == 0) return recipe_of(Table(k, std::vector(k, kFree)));
  if (leading_sizes.empty()) return catalog.best(shape);
  const int column = std::ssize(leading_sizes) - 1;
  const int size = leading_sizes.back();
  const Recipe whole = widen(shape, leading_sizes.first(column), catalog);
  const Recipe others = widen({t - 1, k - 1, v}, leading_sizes.first(column), catalog);
  return {std::min(kTooMany, whole.rows + times(others.rows, size - v)), [=] {
            Table table = whole.build();
            const Table rest = others.build();
            for (int value = shape.values; value < size; ++value) {
              for (std::int64_t row = 0; row < rest.rows(); ++row) {
                table.add_row([&](int c) {
                  return c == column ? value : rest.row(row)[c < column ? c : c - 1];
                });
              }
            }
            return table;
          }};
}

}  // namespace tway::construct
