// Lower bounds on the rows of a complete array. Each is a set of tuples that must be covered, no
// two of which can share a row, or a theorem about columns that no constraint mentions.
#pragma once

#include <span>
#include <vector>

#include "engine/monitor.hpp"
#include "engine/problem.hpp"

namespace tway {

/// From the known sizes of covering arrays, for the unconstrained columns.
double bound_by_formulas(const Problem& problem);

// These take their tuples from valid rows, which lie one after the other in `cells`.

/// The most tuples that the rows hold in one set of columns, or of groups of exclusive literals.
/// They are padded, one after the other.
std::vector<Literal> tuples_of_densest_columns(const Problem& problem,
                                               std::span<const Literal> cells, std::uint64_t work);
int bound_by_densest_columns(const Problem& problem, std::span<const Literal> cells,
                             std::uint64_t work);

/// The largest clique found of tuples that exclude each other, as in SampLNS (Krupke et al.).
/// It is at least as large as the densest tuples.
int bound_by_clique(Problem& problem, std::span<const Literal> cells, std::uint64_t work,
                    kernels::Random random, Monitor& monitor);

}  // namespace tway
