// A column whose value follows from one other column's needs no tuples of its own: put that other
// column in its place, and the row that holds the new tuple holds the old one too. Half the
// variables of a feature model can be constant, or equal to another.
#pragma once

#include "constraints/constraints.hpp"

namespace tway {

/// Takes those that unit propagation finds out of the term's factors.
void drop_implied_columns(Term& term, const Layout& layout, Constraints& constraints);

}  // namespace tway
