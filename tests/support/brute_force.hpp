// What a model means, worked out by listing every row. For models of a few thousand rows.
#pragma once

#include <set>
#include <vector>

#include "tway/array.hpp"
#include "tway/model.hpp"

namespace tway::testing {

/// Cells in column order.
using Tuple = std::vector<Cell>;

/// Every complete row that breaks no constraint or predicate, in lexicographic order.
Array valid_rows(const Model& model);

/// Whether `row` has every value that `partial` has.
bool extends(Row row, Row partial);

/// The tuples that the goal asks for and some valid row holds.
std::set<Tuple> goal_tuples(const Model& model);

/// The tuples of the goal that the valid rows of `rows` hold. A partial row is valid if a valid row
/// extends it; it holds its own cells, and the hidden values on which all such rows agree.
std::set<Tuple> covered_tuples(const Model& model, const Array& rows);

}  // namespace tway::testing
