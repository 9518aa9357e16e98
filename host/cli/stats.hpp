#pragma once

#include <string>

#include "tway/generate.hpp"

namespace tway::cli {

/// The content of the `--stats` file.
std::string stats_json(const Result& result, double percent_covered);

/// The line that ends a run: rows, lower bound, time, and why it stopped if that is news.
std::string summary(const Result& result, double percent_covered);

}  // namespace tway::cli
