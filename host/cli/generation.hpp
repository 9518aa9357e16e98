#pragma once

#include <functional>

#include "cli/arguments.hpp"

namespace tway::cli {

/// What `generate` and `shrink` share: checks the output files, runs `search` with a progress bar
/// and Ctrl-C wired in, then writes the array, the figures and the summary.
void search_and_write(const Arguments& arguments, const LoadedModel& job,
                      const std::function<Result(const Options&)>& search);

}  // namespace tway::cli
