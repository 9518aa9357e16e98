// The tables behind `kernels::Rarity`.
#pragma once

#include <vector>

#include "engine/problem.hpp"

namespace tway {

/// For an array of about this many rows. With 0, every tuple weighs 1.
std::vector<int> rarities_for(const Problem& problem, int rows);

/// `rarities` is where the kernels will find them.
kernels::Rarity rarity_view(const int* rarities);

}  // namespace tway
