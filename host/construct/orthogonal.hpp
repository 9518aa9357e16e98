// Orthogonal arrays, and the two ways to reach a number of values that no field has.
#pragma once

#include "construct/table.hpp"

namespace tway::construct {

/// v^t rows, the least possible. Up to t + 1 columns that sum to zero; or, for a prime power v,
/// v + 1 columns that evaluate polynomials (Bush, "Orthogonal arrays of index unity", 1952), with
/// one more at strength 3 if v is even.
Recipe orthogonal_array(Shape shape);

/// An array for the product of two numbers of values: a row for each pair of rows.
Recipe multiply_values(const Recipe& high, const Recipe& low, int low_values);

/// Takes an array from `from` values down to `to`, at two rows fewer for each (Colbourn, "Strength
/// two covering arrays: existence tables and projection", 2008). The strength is at least 2.
Recipe fuse(const Recipe& recipe, int from, int to);

}  // namespace tway::construct
