// Covering perfect hash families (Sherwood, Martirosyan and Colbourn, "Covering arrays of higher
// strength from permutation vectors", 2006). A family has a few blocks, and each block gives every
// column a vector of t elements of GF(q). A block stands for q^t rows: one for each vector x, whose
// cells are the dot products of x with the columns' vectors. Those rows cover a set of t columns if
// its vectors are independent, so the family covers if every set is independent in some block.
//
// Blocks that agree in their first d coordinates have q^d rows in common (Colbourn and Lanus,
// "Subspace restrictions and affine composition for covering perfect hash families", 2018).
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "construct/table.hpp"

namespace tway::construct {

using Element = std::uint8_t;
inline constexpr int kLargestFamilyField = 128;
inline constexpr int kLargestFamilyStrength = 16;
/// A vector, or the coefficients of a linear form. Only the first t count.
using Vector = std::array<Element, kLargestFamilyStrength>;
/// A set of t columns.
using ColumnSet = std::array<std::uint16_t, kLargestFamilyStrength>;

/// A small field in tables.
class Arithmetic {
 public:
  explicit Arithmetic(int order);

  [[nodiscard]] int order() const { return order_; }
  [[nodiscard]] Element add(int a, int b) const { return sums_[a * kLargestFamilyField + b]; }
  [[nodiscard]] Element multiply(int a, int b) const {
    return products_[a * kLargestFamilyField + b];
  }
  /// The x for which a x + b = 0, or the order if a is 0, or one more if both are.
  [[nodiscard]] Element root(int a, int b) const { return roots_[a * kLargestFamilyField + b]; }
  [[nodiscard]] Element dot(const Vector& a, const Vector& b, int size) const {
    Element sum = 0;
    for (int i = 0; i < size; ++i) sum = add(sum, multiply(a[i], b[i]));
    return sum;
  }
  // The tables, for loops that write bytes and would otherwise reload their addresses. A row has
  // kLargestFamilyField entries.
  [[nodiscard]] const Element* sums() const { return sums_.data(); }
  [[nodiscard]] const Element* roots() const { return roots_.data(); }
  [[nodiscard]] const Element* multiples(int a) const {
    return &products_[a * kLargestFamilyField];
  }
  /// Multiplies by x the polynomial whose coefficients are `a`, where x^size = `remainder`.
  [[nodiscard]] Vector shift(const Vector& a, const Vector& remainder, int size) const;
  /// The form that vanishes on the vectors of all the set's columns but the first, or 0 if they are
  /// dependent.
  [[nodiscard]] Vector normal(const std::vector<Vector>& vectors, const ColumnSet& set,
                              int t) const;

 private:
  int order_;
  std::vector<Element> sums_;
  std::vector<Element> products_;
  std::vector<Element> roots_;
};

/// One block, or two that agree in their first `shared` coordinates.
struct Unit {
  int blocks = 1;
  int shared = 0;
};

struct FamilyLayout {
  /// Its values are the field's elements.
  Shape shape;
  /// Whether every vector starts with 1, so that all blocks share their constant rows.
  bool affine = false;
  std::vector<Unit> units;

  [[nodiscard]] int blocks() const;
  [[nodiscard]] std::int64_t rows() const;
};

struct Family {
  FamilyLayout layout;
  /// By block, then by column.
  std::vector<std::vector<Vector>> vectors;

  explicit Family(FamilyLayout family_layout);
};

/// The family's rows, each once, and the constant ones last.
Table expand(const Family& family);

}  // namespace tway::construct
