// The required sets of leaves, as terms of the engine's goal.
//
// In a subtree with no binding cap and no zero cost, the offers at cost c are "any c of its
// columns", and such subtrees side by side are one *pool* of columns. An offer in general takes so
// many columns from each of several pools. Offers that others imply are dropped, so most trees give
// one term.
#pragma once

#include <vector>

#include "factory/columns.hpp"

namespace tway::detail::factory {

/// None if nothing is required. Throws `Error` if there would be too many.
std::vector<Term> terms_of(const Columns& columns, int strength);

}  // namespace tway::detail::factory
