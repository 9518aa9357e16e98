#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "cli/pict_options.hpp"
#include "tway/formats.hpp"
#include "tway/methods.hpp"

namespace tway::cli {

enum class Exit : std::uint8_t {
  kDone = 0,
  kFaultFound = 1,
  kBadInput = 2,
  kNoResult = 3,
  kBug = 70,  // EX_SOFTWARE
};

/// The command line, checked and converted.
struct Arguments {
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  Exit (*command)(const Arguments&) = nullptr;
  std::vector<std::string> models;
  std::string jobs, topic, outcome_column;
  std::string model;
  std::string array;

  std::optional<int> strength;
  bool base_choice = false;
  std::string encoding;
  std::optional<PictOptions> pict;
  Options options;
  std::optional<std::string> include;
  std::string output = "-";
  std::optional<ArrayFormat> format;
  std::optional<std::string> model_format;
  std::optional<std::string> stats;
  std::optional<std::string> checkpoint;
  bool all_ranks = false;

  std::optional<std::string> algorithm, handler;
  std::shared_ptr<Registry> registry = std::make_shared<Registry>();
  std::vector<std::string> plugins;

  std::string folder;
  bool verifies = false;
  int faults = 0;  ///< of each size, to try an array against
  std::vector<std::string> algorithms, handlers, reports;
  int runs = 5;

  [[nodiscard]] double seconds_since_start() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
};

/// Takes the words after the program's name. Gives nothing if it has answered them itself, as for
/// `--help`, and throws `Error` on misuse.
std::optional<Arguments> parse_arguments(std::span<const char* const> words);

}  // namespace tway::cli
