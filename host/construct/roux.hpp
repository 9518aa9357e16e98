// Wide arrays from copies of narrow ones, above strength 2.
#pragma once

#include "construct/table.hpp"

namespace tway::construct {

/// Strength 3 from arrays of strengths 3 and 2 for k / `copies` columns, rounded up. Two copies
/// work for any v (Roux, 1987; Chateauneuf and Kreher, "On the state of strength-three covering
/// arrays", 2002). Up to v copies work for a prime power v, at v^3 - v^2 more rows (Cohen, Colbourn
/// and Ling, "Constructing strength three covering arrays with augmented annealing", 2008).
Recipe roux(Shape shape, int copies, const Recipe& triples, const Recipe& pairs);

/// The copies of the narrow array that `hash_power` stacks.
std::int64_t hash_power_copies(Shape shape, int digits);

/// Up to q^digits columns from an array for q columns, a prime power of at least the number of
/// copies. Columns are polynomials, and each copy evaluates them at one point (Colbourn and
/// Torres-Jimenez, "Heterogeneous hash families and covering arrays", 2010).
Recipe hash_power(Shape shape, int digits, int q, const Recipe& narrow);

}  // namespace tway::construct
