#include "cli/commands.hpp"

#include <array>

namespace tway::cli {
namespace {

constexpr auto kCommands = std::to_array<CommandSpec>({
    {"generate", "Write a covering array (the default command)", kSearch, Operands::kModel,
     run_generate},
    {"verify", "Check an array for invalid rows and missing tuples", kVerify,
     Operands::kModelAndArray, run_verify},
    {"shrink", "Complete and shrink an existing array", kSearch, Operands::kModelAndArray,
     run_shrink},
    {"info", "Describe a model and estimate the job", kInfo, Operands::kModel, run_info},
    {"convert", "Rewrite a model in another format", kConvert, Operands::kModel, run_convert},
    {"compare", "Run algorithms against constraint handlers", kCompare, Operands::kModels,
     run_compare},
    {"batch", "Run many generations, on one machine or under MPI", kBatch, Operands::kJobs,
     run_batch},
    {"locate", "Find the values that explain failing rows", kLocate, Operands::kModelAndArray,
     run_locate},
    {"reference", "Print the manual page, or a shell's completions", kNoOptions, Operands::kTopic,
     run_reference},
});

}  // namespace

std::span<const CommandSpec> command_specs() { return kCommands; }

std::string_view usage_of(Operands operands) {
  constexpr std::array kUsages = {"MODEL", "MODEL ARRAY", "MODEL...", "JOBS", "TOPIC"};
  return kUsages.at(static_cast<std::size_t>(operands));
}

}  // namespace tway::cli
