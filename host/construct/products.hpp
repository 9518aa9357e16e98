// Products at strength 2 (Colbourn, Martirosyan, Mullen, Shasha, Sherwood and Yucas, "Products of
// mixed covering arrays of strength two", 2006). Column (i, j) of a product is column i of one
// factor above column j of the other. Each factor then repeats its columns, which gives the pairs
// of equal values for nothing, so constant rows can go.
#pragma once

#include "construct/table.hpp"

namespace tway::construct {

/// Multiplies `factor` by the orthogonal array, for a prime power v, until it has the columns.
/// Each round adds v^2 - v rows. After r rounds the columns have grown by v^r, or by
/// v^r + r v^(r-1) if `factor` has v rows that differ everywhere.
Recipe orthogonal_product(Shape shape, Table factor);

/// The product of two arrays, whose numbers of columns multiply to at least the shape's.
Recipe direct_product(Shape shape, Table first, Table second);

}  // namespace tway::construct
