#include "construct/family.hpp"

#include <utility>

#include "construct/field.hpp"

namespace tway::construct {
namespace {

// Appends a block's rows from `first` to before `last`. The lowest digit of a row's number
// multiplies the first coordinate, so the shared rows have the lowest numbers.
void add_block_rows(Table& table, const Arithmetic& field, const std::vector<Vector>& vectors,
                    std::int64_t first, std::int64_t last) {
  const int q = field.order();
  std::vector<Element> high(table.columns);
  for (std::int64_t row = first; row < last; ++row) {
    if (row == first || row % q == 0) {
      Vector x{};
      int size = 1;
      for (std::int64_t rest = row / q; rest > 0; rest /= q) x[size++] = rest % q;
      for (int c = 0; c < table.columns; ++c) high[c] = field.dot(x, vectors[c], size);
    }
    const int low = static_cast<int>(row % q);
    table.add_row([&](int c) { return field.add(high[c], field.multiply(low, vectors[c][0])); });
  }
}

}  // namespace

Arithmetic::Arithmetic(int order)
    : order_(order), sums_(order * kLargestFamilyField), products_(sums_), roots_(sums_) {
  const Field field(order);
  for (int a = 0; a < order; ++a) {
    for (int b = 0; b < order; ++b) {
      const int index = a * kLargestFamilyField + b;
      sums_[index] = field.add(a, b);
      products_[index] = field.multiply(a, b);
      roots_[index] =
          a != 0 ? field.multiply(field.negate(b), field.invert(a)) : order + (b == 0 ? 1 : 0);
    }
  }
}

Vector Arithmetic::shift(const Vector& a, const Vector& remainder, int size) const {
  Vector result{};
  for (int i = 0; i < size; ++i) {
    result[i] = add(i == 0 ? 0 : a[i - 1], multiply(a[size - 1], remainder[i]));
  }
  return result;
}

Vector Arithmetic::normal(const std::vector<Vector>& vectors, const ColumnSet& set, int t) const {
  // A basis of the forms that vanish on the vectors so far.
  std::array<Vector, kLargestFamilyStrength> forms;
  for (int i = 0; i < t; ++i) (forms[i] = Vector{})[i] = 1;
  for (int left = t; left > 1; --left) {
    const Vector& next = vectors[set[left - 1]];
    Vector values;
    int pivot = -1;
    for (int i = 0; i < left; ++i) {
      values[i] = left == t ? next[i] : dot(forms[i], next, t);
      if (values[i] != 0) pivot = i;
    }
    if (pivot < 0) return {};
    for (int i = 0; i < pivot; ++i) {
      const Element* parts = multiples(root(values[pivot], values[i]));
      for (int j = 0; j < t; ++j) forms[i][j] = add(forms[i][j], parts[forms[pivot][j]]);
    }
    forms[pivot] = forms[left - 1];
  }
  return forms[0];
}

int FamilyLayout::blocks() const {
  int count = 0;
  for (const Unit& unit : units) count += unit.blocks;
  return count;
}

std::int64_t FamilyLayout::rows() const {
  const std::int64_t block = power(shape.values, shape.strength);
  const std::int64_t common = affine ? shape.values : 1;
  std::int64_t count = common;
  for (const Unit& unit : units) {
    count += block - common + (unit.blocks - 1) * (block - power(shape.values, unit.shared));
    count = std::min(count, kTooMany);
  }
  return count;
}

Family::Family(FamilyLayout family_layout)
    : layout(std::move(family_layout)),
      vectors(layout.blocks(), std::vector<Vector>(layout.shape.columns)) {}

Table expand(const Family& family) {
  const auto [t, k, q] = family.layout.shape;
  const Arithmetic field(q);
  const int common = family.layout.affine ? q : 1;
  Table table(k);
  table.reserve(family.layout.rows());
  auto block = family.vectors.begin();
  for (const Unit& unit : family.layout.units) {
    add_block_rows(table, field, *block++, common, power(q, t));
    if (unit.blocks == 2) {
      add_block_rows(table, field, *block++, power(q, unit.shared), power(q, t));
    }
  }
  add_block_rows(table, field, family.vectors[0], 0, common);
  return table;
}

}  // namespace tway::construct
