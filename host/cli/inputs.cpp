#include "cli/inputs.hpp"

#include <fmt/format.h>

#include <utility>

#include "cli/console.hpp"
#include "cli/pict.hpp"
#include "tway/verify.hpp"

namespace tway::cli {
namespace {

LoadedModel load_as_pict(const Arguments& arguments, const PictOptions& options) {
  LoadedModel job = parse_pict(read_source(arguments.model, arguments.encoding), options.syntax);
  if (arguments.model != "-") job.files.push_back(arguments.model);
  options.apply_order(job.model);
  if (!options.seed_file.empty()) {
    add_pict_seeds(job.model, read_source(options.seed_file, arguments.encoding), options.syntax);
    job.files.push_back(options.seed_file);
  }
  return job;
}

void include_rows(Model& model, const std::string& path, const std::string& encoding) {
  const ArrayFile included = load_array(model, path, encoding);
  const std::vector<InvalidRow> invalid = find_invalid_rows(model, included.rows);
  if (!invalid.empty()) {
    throw Error(Error::Kind::kBadInput,
                fmt::format("cannot include this row: it {}", invalid.front().reason),
                included.location_of(invalid.front().row));
  }
  for (const Row row : included.rows) model.required.push_back(row);
}

}  // namespace

LoadedModel load_job(const Arguments& arguments) {
  LoadedModel job = arguments.pict ? load_as_pict(arguments, *arguments.pict)
                                   : load_model(arguments.model, arguments.encoding);
  for (const std::string& warning : job.warnings) warn(warning);
  if (arguments.strength && arguments.base_choice) {
    throw Error(Error::Kind::kBadInput,
                "--base-choice takes the place of --strength; give only one");
  }
  if (arguments.base_choice) job.model.base_choice = true;
  if (arguments.strength) {
    job.model.strength = arguments.strength;
    job.model.base_choice = false;
  }
  validate(job.model);
  if (arguments.include) include_rows(job.model, *arguments.include, arguments.encoding);
  return job;
}

void protect(const std::string& path, const char* role, const OutputFile& from,
             const char* option) {
  if (path.empty() || !from.replaces(path)) return;
  throw Error(Error::Kind::kBadInput,
              fmt::format("{} would overwrite {}, '{}'", option, role, path));
}

void protect_inputs(const Arguments& arguments, const LoadedModel& job, const OutputFile& from,
                    const char* option) {
  for (const std::string& file : job.files) protect(file, "the model", from, option);
  protect(arguments.output, "the output", from, option);
  protect(arguments.array, "the input array", from, option);
  protect(arguments.include.value_or(""), "the included rows", from, option);
}

ArrayFile load_array(const Model& model, const std::string& path, const std::string& encoding) {
  Source source = read_source(path, encoding, kMaxArrayGibibytes);
  std::string name = source.name;
  ParsedArray parsed = parse_array(model, std::move(source));
  for (const std::string& warning : parsed.warnings) warn(warning);
  return {
      .name = std::move(name), .rows = std::move(parsed.rows), .lines = std::move(parsed.lines)};
}

}  // namespace tway::cli
