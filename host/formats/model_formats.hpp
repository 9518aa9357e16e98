// Each model format has a quick test of whether a text looks like it, and a reader.
#pragma once

#include <cstdint>

#include "formats/text.hpp"
#include "tway/model.hpp"

namespace tway::formats {

bool looks_like_levels(const Text& text);
Model read_levels(const Text& spec);

bool looks_like_casa(const Text& text);
Model read_casa(const Text& model, const Text& constraints);

bool looks_like_dimacs(const Text& text);
Model read_dimacs(const Text& cnf);

/// Throws if a model has grown past `tway::limits` at `location`. Call it before allocating.
void check_limits(std::int64_t columns, std::int64_t values, const Location& location);

}  // namespace tway::formats
