// Local search for a family. A step takes a column of an uncovered set, and scores every vector
// that a unit could give it: each set that depends on the unit rules out one hyperplane of vectors.
// The columns first join one at a time, as in Wagner, Colbourn and Simos, "In-parameter-order
// strategies for covering perfect hash families", 2022.
#pragma once

#include <vector>

#include "construct/budget.hpp"
#include "construct/family.hpp"

namespace tway::construct {

struct FoundFamily {
  Family family;
  std::vector<ColumnSet> uncovered;
};

/// The sets that a random family leaves uncovered, over the logarithm of the number of families.
/// It predicts how hard the search is, across strengths and fields.
double difficulty(const FamilyLayout& layout);

/// About what `search_family` spends before its first step.
Cost least_search_cost(const FamilyLayout& layout);

/// The family with the fewest uncovered sets that the budget finds. The strength is at least 3.
FoundFamily search_family(const FamilyLayout& layout, Random random, Budget& budget);

}  // namespace tway::construct
