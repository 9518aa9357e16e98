#pragma once

#include <atomic>
#include <vector>

#include "tway/model.hpp"

namespace tway {

/// A flag for each cell of rows that have their hidden columns. The flagged cells are the required
/// ones, and enough others to hold every tuple that the rows do. Throws `Error` on cancellation.
std::vector<bool> needed_cells(const Model& plain, const Array& whole_rows,
                               const std::atomic<bool>* cancel);

}  // namespace tway
