#pragma once

#include <string>

#include "cli/output_file.hpp"
#include "tway/generate.hpp"

namespace tway::cli {

/// The file of `--checkpoint`: what it holds at the start, and where each new state goes.
class CheckpointFile {
 public:
  explicit CheckpointFile(const std::string& path);

  /// The options then refer to this object.
  void attach(Options& options) const;
  [[nodiscard]] const OutputFile& file() const { return file_; }

 private:
  OutputFile file_;
  std::string saved_;
};

}  // namespace tway::cli
