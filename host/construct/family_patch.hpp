// Makes a covering array from a family that leaves a few column sets uncovered, after
// Izquierdo-Marquez, Torres-Jimenez, Acevedo-Juarez and Avila-George, "A greedy-metaheuristic
// 3-stage approach to construct covering arrays", 2018. Each unit still covers a hyperplane of such
// a set's tuples. Renaming a column's values within one unit keeps what the unit covers in full, so
// a search renames them until the hyperplanes overlap least. New rows take the tuples left over.
#pragma once

#include "construct/budget.hpp"
#include "construct/family_search.hpp"

namespace tway::construct {

/// An array for `values` values, at most the field's order. Nothing, if the budget is too small.
Recipe patch_family(const FoundFamily& found, int values, Random random, Budget& budget);

}  // namespace tway::construct
