// Chooses which families to search for. The field is the least that has the shape's values.
#pragma once

#include <vector>

#include "construct/budget.hpp"
#include "construct/family.hpp"

namespace tway::construct {

/// The layouts under `rows_to_beat` rows that could cover every set. Each is smaller and harder
/// than the one before.
std::vector<FamilyLayout> full_layouts(Shape shape, std::int64_t rows_to_beat);

/// Goes down the layouts until one fails.
Recipe search_full_families(Shape shape, std::int64_t rows_to_beat, Random random, Budget& budget);

/// The layouts that might come under `rows_to_beat` rows once patched, largest first.
std::vector<FamilyLayout> partial_layouts(Shape shape, std::int64_t rows_to_beat);

/// Looks for quasi-cyclic families of those. Then tries each layout briefly, and gives most of the
/// work to the best.
Recipe search_partial_families(Shape shape, std::int64_t rows_to_beat, Random random,
                               Budget& budget);

}  // namespace tway::construct
