#pragma once

#include <functional>

#include "cli/arguments.hpp"

namespace tway::cli {

/// What `generate` and `shrink` share: checks the output files, runs `search` with a progress bar
/// and Ctrl-C wired in, then writes the array, the figures and the summary.
void search_and_write(const Arguments& arguments, const LoadedModel& job,
                      const std::function<Result(const Options&)>& search);

/// The values of inputs that no row holds. Those of a complete array can appear in no row at all.
std::vector<Cell> unused_values(const Model& model, const Array& rows);

}  // namespace tway::cli
