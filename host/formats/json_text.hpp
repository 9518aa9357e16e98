// JSON that people have written, with each value's place in the text.
#pragma once

#define JSON_DIAGNOSTIC_POSITIONS 1
#include <nlohmann/json.hpp>

#include "formats/text.hpp"

namespace tway::formats {

using Json = nlohmann::json;

/// Throws `Error` with the place of a fault, or of a key that appears twice.
Json parse_json(const Text& text);

}  // namespace tway::formats
