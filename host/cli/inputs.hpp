#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/output_file.hpp"
#include "tway/formats.hpp"

namespace tway::cli {

/// The model as the options change it, validated. Prints the reader's warnings.
LoadedModel load_job(const Arguments& arguments);

/// Throws `Error` if writing `from`, which `option` names, would replace the file at `path`.
void protect(const std::string& path, const char* role, const OutputFile& from, const char* option);
/// The same for every file that the command reads, and its main output.
void protect_inputs(const Arguments& arguments, const LoadedModel& job, const OutputFile& from,
                    const char* option);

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
