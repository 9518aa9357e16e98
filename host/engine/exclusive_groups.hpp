// Literals of which a row holds at most one, such as a feature model's alternatives. For a lower
// bound, such a group is as good as a column with that many values.
#pragma once

#include <vector>

#include "engine/problem.hpp"

namespace tway {

/// Some large groups among the wanted literals of a factor. Takes what it spends off `work`.
std::vector<std::vector<Literal>> exclusive_groups(const Problem& problem, int factor,
                                                   double& work);

}  // namespace tway
