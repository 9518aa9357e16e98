#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "cli/arguments.hpp"

namespace tway::cli {

/// Where an option can be given. A command has one of these bits, and an option several.
enum Scope : std::uint8_t {
  kNoOptions = 0,
  kInfo = 1,
  kVerify = 2,
  kSearch = 4,
  kBatch = 8,
  kCompare = 16,
  kJob = 32,  ///< as a setting in a list of jobs
  kLocate = 64,
  kConvert = 128,
};

struct OptionSpec {
  int scopes;
  std::string_view names;
  std::string_view value_name;  ///< empty for a flag
  std::string help;
  /// Throws `std::invalid_argument` with a description of the values that it takes.
  void (*store)(Arguments&, const std::string& text);
};

std::span<const OptionSpec> option_specs();

/// Throws `Error`, which names the option, if it does not take this value.
void store_option(const OptionSpec& spec, Arguments& arguments, const std::string& text);

// These take a long name without its dashes. A flag's value is true or false.
bool is_job_option(std::string_view name);
void store_job_option(Arguments& arguments, std::string_view name, const std::string& text);
std::string job_option_names();

std::string_view name_of(Device device);

}  // namespace tway::cli
