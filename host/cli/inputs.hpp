#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "tway/formats.hpp"
#include "tway/verify.hpp"

namespace tway::cli {

/// The model as `--strength` and `--include` change it, validated.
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
ArrayFile load_array(const Model& model, const std::string& path);

/// The rows that break a constraint however they are completed. Does not count coverage.
std::vector<InvalidRow> invalid_rows_of(const Model& model, const Array& rows);

}  // namespace tway::cli
