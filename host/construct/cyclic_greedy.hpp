// An array of rows with their v translates, a row at a time. Each is the best that a short tabu
// search finds for what is still unmet. It suits large arrays for which no field helps.
#pragma once

#include "construct/budget.hpp"
#include "construct/table.hpp"

namespace tway::construct {

struct GreedyEstimate {
  std::int64_t rows = kTooMany;  ///< if the method does not suit the shape
  Cost cost = 0;
  double bytes = 0;
};

GreedyEstimate estimate_greedy(Shape shape);

/// Runs to the end, whatever is left of the budget.
Table build_greedy(Shape shape, Random random, Budget& budget);

}  // namespace tway::construct
