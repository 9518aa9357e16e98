// Families whose blocks are quasi-cyclic codes, much as in Tzanakis, Moura, Panario
// and Stevens, "Constructing new covering arrays from LFSR sequences over finite fields", 2016.
// Vectors are polynomials modulo one of degree t, for which x^m is a constant. The columns come in
// runs of m, and each is x times the one before. Shifting the runs then keeps a set independent, so
// there are m times fewer sets to cover, and the blocks are often very good codes.
#pragma once

#include <optional>

#include "construct/budget.hpp"
#include "construct/family_search.hpp"

namespace tway::construct {

/// The layout is not affine, and its units are single blocks. Nothing, if no length of run suits
/// the columns or the budget is too small.
std::optional<FoundFamily> search_cyclic_family(const FamilyLayout& layout, Random random,
                                                Budget& budget);

}  // namespace tway::construct
