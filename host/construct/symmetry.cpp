#include "construct/symmetry.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "construct/catalog.hpp"
#include "construct/field.hpp"

namespace tway::construct {
namespace {

// The cyclic group on the runs, then those over the field that are not the same.
void add_groups(std::vector<AffineGroup>& groups, int length, int runs) {
  groups.push_back({length, runs, false, 1});
  if (!is_prime_power(length)) return;
  for (int multipliers = least_prime_factor(length) == length ? 2 : 1; multipliers < length;
       ++multipliers) {
    if ((length - 1) % multipliers == 0) groups.push_back({length, runs, true, multipliers});
  }
}

std::vector<AffineGroup> groups_on_values(Shape shape) {
  const int v = shape.values;
  std::vector<AffineGroup> groups{{1, v, false, 1}, {1, v - 1, false, 1}};
  for (int length = 2; length <= v; ++length) {
    const int staying = v % length;
    if (staying <= 1 || (shape.strength == 2 && 2 * length > v)) {
      add_groups(groups, length, v / length);
    }
  }
  return groups;
}

Recipe filler_for(Shape shape, Catalog& catalog) {
  if (shape.values > 1) return catalog.best(shape);
  return recipe_of(Table(shape.columns, std::vector(shape.values * shape.columns, 0)));
}

// The longest turn of the last column that keeps step with the shifts and commutes with the
// renaming of values.
AffineGroup turn_for(const AffineGroup& on_columns, const AffineGroup& on_values) {
  if (on_columns.over_field || on_values.over_field) return {};
  for (int length = on_values.moved(); length > 1; --length) {
    if (on_columns.length % length != 0) continue;
    if (on_values.length == 1 || on_values.length == length) {
      return {length, on_values.moved() / length, false, 1};
    }
  }
  return {};
}

}  // namespace

std::vector<Permutation> AffineGroup::elements(int points) const {
  std::optional<Field> field;
  if (over_field) field.emplace(length);
  std::vector<Permutation> result(order(), Permutation(points));
  for (int index = 0; index < order(); ++index) {
    Permutation& image = result[index];
    std::iota(image.begin(), image.end(), 0);
    const int a = field ? field->exp(index / length * ((length - 1) / multipliers)) : 1;
    const int b = index % length;
    for (int point = 0; point < moved(); ++point) {
      const int x = point % length;
      image[point] += (field ? field->add(field->multiply(a, x), b) : (x + b) % length) - x;
    }
  }
  return result;
}

bool Symmetry::gives(std::span<const int> values, bool with_last_column) const {
  const auto [least, most] = std::ranges::minmax(values);
  if (least >= on_values.moved()) return true;
  return constant_rows && least == most && !(with_last_column && least < on_last_column.moved());
}

Table Symmetry::develop(const Table& shifted) const {
  Table table(shape.columns);
  for (const Permutation& name : on_values.elements(shape.values)) {
    for (std::int64_t row = 0; row < shifted.rows(); ++row) {
      table.add_row([&](int column) { return name[shifted.row(row)[column]]; });
    }
  }
  for (const int cell : filler.build().cells) {
    table.cells.push_back(cell == kFree ? kFree : on_values.moved() + cell);
  }
  for (int value = 0; constant_rows && value < on_values.moved(); ++value) {
    table.add_row([&](int /*column*/) { return value; });
  }
  return table;
}

std::vector<Symmetry> list_symmetries(Shape shape, std::int64_t rows_to_beat) {
  const auto [t, k, v] = shape;
  const std::vector<AffineGroup> renamings = groups_on_values(shape);
  Catalog catalog;
  std::vector<Symmetry> symmetries;
  // Spare columns make more tuples, but bring other groups. One long cycle may be worth several.
  const int spare = 1 + k / (5 * t);
  const int most_columns = k + 1 + k / (t * t / 2);
  for (int length = 1; length <= most_columns && length < rows_to_beat; ++length) {
    for (int staying = 0; staying <= std::min(1, length - 1); ++staying) {
      const int runs = divide_up(k - staying, length);
      const int columns = length * runs + staying;
      if (columns > (runs == 1 ? most_columns : k + spare)) continue;
      std::vector<AffineGroup> shifts;
      add_groups(shifts, length, runs);
      for (const AffineGroup& on_values : renamings) {
        const Recipe filler = filler_for({t, columns, v - on_values.moved()}, catalog);
        for (const AffineGroup& on_columns : shifts) {
          if (on_columns.multipliers > 1 && runs > 2) continue;
          const AffineGroup turn = staying > 0 ? turn_for(on_columns, on_values) : AffineGroup{};
          for (const bool constant_rows : {false, true}) {
            if (constant_rows && on_values.order() == 1 && on_values.moved() < v) continue;
            Symmetry next{{t, columns, v}, on_columns, on_values, turn, constant_rows, filler};
            if (next.rows(1) < rows_to_beat) symmetries.push_back(std::move(next));
          }
        }
      }
    }
  }
  return symmetries;
}

}  // namespace tway::construct
