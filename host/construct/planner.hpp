// Decides which searches could beat the formulas for a shape, and shares the work among them.
#pragma once

#include "construct/budget.hpp"
#include "construct/catalog.hpp"

namespace tway::construct {

/// Adds to the catalog what the searches find for the shape, and for its ingredients.
void search(Shape shape, std::int64_t rows_to_beat, Random random, int threads, Catalog& catalog,
            Budget& budget);

}  // namespace tway::construct
