// Models and arrays in words, for the messages of failing tests. Columns and values are positions.
#pragma once

#include <string>

#include "tway/array.hpp"
#include "tway/model.hpp"

namespace tway::testing {

std::string to_text(const Model& model);

/// One line for each row, with `*` for `kUnset`.
std::string to_text(const Array& rows);

}  // namespace tway::testing
