#include "cli/checkpoint_file.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "cli/console.hpp"

namespace tway::cli {

CheckpointFile::CheckpointFile(const std::string& path) : file_(path) {
  if (path != "-" && !std::filesystem::exists(path)) return;
  std::ifstream in(path, std::ios::binary);
  if (path == "-" || !std::filesystem::is_regular_file(path) || !in) {
    throw Error(Error::Kind::kBadInput,
                fmt::format("the checkpoint '{}' is not a readable file", path));
  }
  std::ostringstream bytes;
  bytes << in.rdbuf();
  saved_ = std::move(bytes).str();
}

void CheckpointFile::attach(Options& options) const {
  options.resume = saved_;
  options.on_checkpoint = [this](std::string_view bytes) {
    // A full disk must not end a run that may still be able to write its array.
    try {
      file_.write([&](std::ostream& out) { out << bytes; });
    } catch (const Error& error) {
      warn(error.what());
    }
  };
}

}  // namespace tway::cli
