#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "cli/arguments.hpp"

namespace tway::cli {

/// A command takes the options of its own scope and of those listed before it.
enum class Scope : std::uint8_t { kModel, kArray, kSearch };

struct OptionSpec {
  Scope scope;
  std::string_view names;
  std::string_view value_name;  ///< empty for a flag
  std::string help;
  /// Throws `std::invalid_argument` with a description of the values that it takes.
  void (*store)(Arguments&, const std::string& text);
};

std::span<const OptionSpec> option_specs();

std::string_view name_of(Device device);

}  // namespace tway::cli
