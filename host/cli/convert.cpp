#include "tway/convert.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <ostream>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/output_file.hpp"

namespace tway::cli {
namespace {

[[noreturn]] void refuse(const std::string& message) {
  throw Error(Error::Kind::kBadInput, message);
}

ModelFormat target_format(const Arguments& arguments) {
  const std::string names = fmt::to_string(fmt::join(model_format_names(), ", "));
  if (arguments.model_format) {
    if (const auto format = model_format_named(*arguments.model_format)) return *format;
    refuse(fmt::format("--format: expected one of {}, found '{}'", names, *arguments.model_format));
  }
  if (arguments.output == "-") return ModelFormat::kJson;
  if (const auto format = model_format_of_file(arguments.output)) return *format;
  refuse(fmt::format("the name '{}' does not tell the format; add --format with one of {}",
                     arguments.output, names));
}

void protect_inputs(const OutputFile& output, const LoadedModel& job) {
  for (const std::string& input : job.files) {
    if (output.replaces(input))
      refuse(fmt::format("the output would replace the model '{}'", input));
  }
}

}  // namespace

Exit run_convert(const Arguments& arguments) {
  const ModelFormat format = target_format(arguments);
  const LoadedModel job = load_job(arguments);
  const WrittenModel written = write_model(job.model, format);
  const OutputFile output(arguments.output);
  protect_inputs(output, job);

  if (written.constraints && arguments.output != "-") {
    const auto path = std::filesystem::path(arguments.output).replace_extension(".constraints");
    if (path == arguments.output) refuse("name the .model file; its constraints go beside it");
    // Even with no constraints, or an older file of that name would be read with the model.
    const OutputFile beside(path.string());
    protect_inputs(beside, job);
    beside.write([&](std::ostream& out) { out << *written.constraints; });
  } else if (written.constraints && !job.model.constraints.empty()) {
    refuse("CASA keeps constraints in a second file, so name the first with -o");
  }
  output.write([&](std::ostream& out) { out << written.text; });
  for (const std::string& warning : written.warnings) warn(warning);
  return Exit::kDone;
}

}  // namespace tway::cli
