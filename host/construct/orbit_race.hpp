// Finds the symmetry that suits a shape. No rule tells which will, so many race: each gets a short
// search, and the best quarter go on to a longer one, until one covers or one is left.
#pragma once

#include "construct/budget.hpp"
#include "construct/table.hpp"

namespace tway::construct {

/// Whether such a search could come under `rows_to_beat` rows.
bool suits_orbits(Shape shape, std::int64_t rows_to_beat);

Recipe search_orbits(Shape shape, std::int64_t rows_to_beat, Random random, Budget& budget);

}  // namespace tway::construct
