// How large a job is: its tuples column by column, a lower bound, and estimates of rows and cost.
// Counts include forbidden tuples, and are doubles so that a hopeless job cannot overflow them.
// They steer the engine, so they use only arithmetic that every processor rounds alike.
#pragma once

#include <vector>

#include "engine/problem.hpp"

namespace tway {

/// The part of the goal whose last column is a given one.
struct ColumnLoad {
  double sets = 0;      ///< of columns
  double prefixes = 0;  ///< tuples without their last literal
  double tuples = 0;
  double scan_cost = 0;  ///< of scanning them all
};

struct Census {
  explicit Census(Problem& problem);

  std::vector<ColumnLoad> columns;
  ColumnLoad total;
  double lower_bound = 1;
  double estimated_rows = 1;  ///< of a first array; for messages and refusals only
};

/// The number of tuples exactly, or the greatest 64-bit number if it is more.
std::uint64_t count_tuples(const Problem& problem);

}  // namespace tway
