#pragma once

#include "cli/options.hpp"

namespace tway::cli {

enum class Operands : std::uint8_t { kModel, kModelAndArray, kModels, kJobs, kTopic };
std::string_view usage_of(Operands operands);

struct CommandSpec {
  const char* name;
  const char* help;
  Scope scope;
  Operands operands;
  Exit (*run)(const Arguments&);
};

/// The first is the default.
std::span<const CommandSpec> command_specs();

Exit run_generate(const Arguments& arguments);
Exit run_shrink(const Arguments& arguments);
Exit run_verify(const Arguments& arguments);
Exit run_info(const Arguments& arguments);
Exit run_convert(const Arguments& arguments);
Exit run_compare(const Arguments& arguments);
Exit run_batch(const Arguments& arguments);
Exit run_locate(const Arguments& arguments);
Exit run_reference(const Arguments& arguments);

}  // namespace tway::cli
