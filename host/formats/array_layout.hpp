#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "formats/text.hpp"
#include "formats/vocabulary.hpp"

namespace tway::formats {

/// Stands for a field that belongs to no parameter.
inline constexpr Column kIgnored = -1;

/// How the fields of an array's file map to a model's columns.
struct ArrayLayout {
  char separator = ',';
  std::size_t first_row = 0;    ///< the offset after any title and header
  std::vector<Column> columns;  ///< for each field
  std::vector<std::string> warnings{};
};

/// Works the layout out from the first records. The model decides what is a header and which
/// separator is meant, so neither is guessed from the look of the text.
ArrayLayout find_layout(const Model& model, const Vocabulary& vocabulary, const Text& text);

}  // namespace tway::formats
