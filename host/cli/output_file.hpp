#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

namespace tway::cli {

/// Somewhere to write once, later. The constructor throws `Error` if that would fail, so that a
/// long run does not end with nowhere to put its result.
///
/// A regular file is replaced whole, by renaming a finished neighbour over it: links to it and its
/// permissions stay, and a failure leaves the old content. Devices, pipes and "-" (standard
/// output) are written directly.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Whether writing would replace the file at `path`, under any of its names.
  [[nodiscard]] bool replaces(const std::filesystem::path& path) const;

  void write(const std::function<void(std::ostream&)>& content) const;

 private:
  std::string name_;
  int descriptor_ = -1;           // if it is written directly
  std::filesystem::path target_;  // if it is replaced; with symbolic links followed
};

/// Whether the path is that of a neighbour that a killed process has left.
bool is_unfinished_output(const std::filesystem::path& path);

/// Writes to standard output, and throws `Error` if that fails.
void print(std::string_view text);

}  // namespace tway::cli
