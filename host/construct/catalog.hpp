// The smallest array that formulas give for a shape, from each other and from the arrays that
// searches have added. It compares sizes, and builds only the small factors of products.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "construct/table.hpp"

namespace tway::construct {

class Catalog {
 public:
  Recipe best(Shape shape);
  /// Makes an array available, also for fewer columns, for lower strengths and as an ingredient.
  void add(Shape shape, Recipe recipe);

 private:
  Recipe without_fusion(Shape shape);
  Recipe from_shelf(Shape shape);
  Recipe from_shelf_products(Shape shape);
  Recipe from_narrower(Shape shape);

  std::vector<std::pair<Shape, Recipe>> shelf_;
  std::map<Shape, Recipe> known_;
};

}  // namespace tway::construct
