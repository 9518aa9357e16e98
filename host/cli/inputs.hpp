#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "tway/formats.hpp"

namespace tway::cli {

/// The model as the options change it, validated. Prints the reader's warnings.
LoadedModel load_job(const Arguments& arguments);

struct ArrayFile {
  std::string name;
  Array rows;
  std::vector<int> lines;

  [[nodiscard]] Location location_of(std::size_t row) const {
    return {.file = name, .line = lines[row]};
  }
};

/// Prints the reader's warnings.
ArrayFile load_array(const Model& model, const std::string& path, const std::string& encoding);

}  // namespace tway::cli
