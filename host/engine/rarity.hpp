// The tables behind `kernels::Rarity`.
#pragma once

#include <vector>

#include "engine/problem.hpp"

namespace tway {

/// For an array of about this many rows. With 0, every tuple weighs 1.
std::vector<int> rarities_for(const Problem& problem, int rows);

/// `rarities` is where the kernels will find them.
kernels::Rarity rarity_view(const int* rarities);

/// Where a typical tuple is long and has several constrained columns, sizes say little about which
/// are hard. On the SPIN simulator at strength 6, weights by size cost over 2% of the rows.
bool constraints_decide(const Problem& problem);

}  // namespace tway
