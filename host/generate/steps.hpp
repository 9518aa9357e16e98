// The steps around the engine. Where one takes `plain`, that is the lowered model.
#pragma once

#include <cstddef>

#include "tway/generate.hpp"

namespace tway {

/// Lowers the model, runs the engine from `start`, and settles the cells that do not matter.
Result solve(const Model& model, const Array& start, const Options& options);

/// Generates each sub-model alone, then combines their rows as the values of compound parameters.
Result solve_with_sub_models(const Model& model, const Options& options);

/// Draws the cells that no tuple needs by their parameters' weights. Under
/// `Options::mark_free_cells` it unsets those in which any value is valid. Required cells stay.
void settle_free_cells(const Model& plain, const Options& options, Array& rows);

/// Unsets each result cell that the constraints leave more than one value for.
void settle_results(const Model& model, const Model& plain, Array& rows);

/// Moves the rows that cover the most to the front, after the required ones.
void order_rows(const Model& plain, Array& rows);

}  // namespace tway
