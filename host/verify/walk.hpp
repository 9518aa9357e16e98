// Counts the goal's tuples, depth first over their prefixes. Each prefix carries the rows that hold
// it, and its open literals: those that the term may add and that some valid row holds with it. So
// a forbidden prefix is never entered. One literal short of a tuple, the open literals that the
// prefix's rows hold are covered and the others are missing. Nothing is stored for a tuple.
//
// Every thread walks the top of the tree, and they share out the subtrees below it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tway/model.hpp"
#include "verify/crew.hpp"
#include "verify/goal.hpp"
#include "verify/layout.hpp"
#include "verify/oracle.hpp"
#include "verify/table.hpp"

namespace tway::verifier {

struct WalkInput {
  const Layout& layout;
  std::span<const GoalTerm> goal;  ///< wants no dead literal
  const Table& table;
  Rows rows;  ///< the valid ones
  std::size_t max_examples;
};

struct Coverage {
  std::uint64_t covered = 0;
  std::uint64_t missing = 0;
  /// The first missing tuples in the order of the walk, each with its cells in column order.
  std::vector<std::vector<Cell>> examples;
};

/// Takes an oracle for each thread of the crew.
Coverage count_coverage(const WalkInput& input, Crew& crew, std::span<Oracle> oracles);

}  // namespace tway::verifier
