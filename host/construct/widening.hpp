// Arrays in which a few leading columns have more values than the rest. Each extra value of such a
// column takes an array of one strength less for the other columns.
#pragma once

#include <span>

#include "construct/catalog.hpp"

namespace tway::construct {

/// The rows of a widened array over those of the plain one, if rows go with v^t.
double widening_factor(Shape shape, std::span<const int> leading_sizes);

/// An array for the shape, except that its first columns have the given sizes.
Recipe widen(Shape shape, std::span<const int> leading_sizes, Catalog& catalog);

}  // namespace tway::construct
