#pragma once

#include "cli/arguments.hpp"

namespace tway::cli {

/// Leaves no algorithm if it names our engine, and otherwise a handler too. Throws `Error` if they
/// are unknown, or do not go together.
void settle_method(Arguments& arguments);

/// With the algorithm of settled arguments, or our engine.
Result search(const Arguments& arguments, const Model& model, const Options& options,
              Checking checking = Checking::kVerify);

/// What `generate` and `shrink` share: checks the output files, searches from `start` with a
/// progress bar and Ctrl-C wired in, then writes the array, the figures and the summary.
void search_and_write(Arguments arguments, const LoadedModel& job, const Array& start);

/// The values of inputs that no row holds. Those of a complete array can appear in no row at all.
std::vector<Cell> unused_values(const Model& model, const Array& rows);

}  // namespace tway::cli
