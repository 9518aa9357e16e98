#pragma once

#include <span>
#include <string>

#include "cli/pict_options.hpp"

namespace tway::cli {

/// Acts as PICT on the words after its name, and returns its exit status.
int run_pict(std::span<const char* const> words);

/// Makes the rows of a seed file required. Warns of, and drops, those that break a constraint.
void add_pict_seeds(Model& model, Source seeds, const PictSyntax& syntax);

}  // namespace tway::cli
