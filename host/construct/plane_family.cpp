#include "construct/plane_family.hpp"

#include <vector>

#include "construct/budget.hpp"
#include "construct/family.hpp"
#include "construct/field.hpp"

namespace tway::construct {
namespace {

// The powers of x, modulo the first cubic for which they visit every point.
std::vector<Vector> singer_cycle(const Arithmetic& field) {
  const int q = field.order();
  for (Random random(0);;) {
    Vector remainder{};
    for (int i = 0; i < 3; ++i) remainder[i] = random.below(q);
    if (remainder[0] == 0) continue;
    std::vector<Vector> points;
    for (Vector point{1}; points.empty() || point[1] != 0 || point[2] != 0;) {
      points.push_back(point);
      point = field.shift(point, remainder, 3);
    }
    if (std::ssize(points) == q * q + q + 1) return points;
  }
}

Table build(const FamilyLayout& layout) {
  const Arithmetic field(layout.shape.values);
  const std::vector<Vector> points = singer_cycle(field);
  Family family(layout);
  for (int i = 0, column = 0; column < layout.shape.columns; ++i) {
    const std::array pair{points[i], points[(points.size() - i) % points.size()]};
    // An affine family goes without one line of each block.
    if (layout.affine && (pair[0][0] == 0 || pair[1][0] == 0)) continue;
    for (int block = 0; block < 2; ++block) {
      const int scale = layout.affine ? field.root(pair[block][0], field.root(1, 1)) : 1;
      for (int j = 0; j < 3; ++j) {
        family.vectors[block][column][j] = field.multiply(scale, pair[block][j]);
      }
    }
    ++column;
  }
  return expand(family);
}

}  // namespace

Recipe plane_family(Shape shape) {
  const auto [t, k, q] = shape;
  if (t != 3 || q > kLargestFamilyField || k > q * q + q + 1 || !is_prime_power(q)) return {};
  const FamilyLayout layout{shape, k < q * q - q, {Unit{}, Unit{}}};
  return {layout.rows(), [layout] { return build(layout); }};
}

}  // namespace tway::construct
