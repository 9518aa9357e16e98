// What the text and XML forms of ACTS have in common.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "formats/model_writer.hpp"

namespace tway::formats {

struct ActsType {
  Symbol::Type type;
  std::string_view name, other_name;
};

/// In the order of their numbers in XML.
inline constexpr std::array<ActsType, 3> kActsTypes = {{
    {.type = Symbol::Type::kNumber, .name = "int", .other_name = "integer"},
    {.type = Symbol::Type::kText, .name = "enum", .other_name = "enum"},
    {.type = Symbol::Type::kBoolean, .name = "boolean", .other_name = "bool"},
}};

/// The place of a column's type in `kActsTypes`.
std::size_t acts_type_of(const ModelWriter& writer, Column column);

/// Throws `Error` unless ACTS can say all that the model does, in values without `forbidden`.
void require_acts_features(const Model& model, const char* format, std::string_view forbidden);

}  // namespace tway::formats
