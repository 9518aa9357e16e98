#include "cli/inputs.hpp"

#include <fmt/format.h>

#include <utility>

#include "cli/console.hpp"

namespace tway::cli {
namespace {

void include_rows(Model& model, const std::string& path) {
  const ArrayFile included = load_array(model, path);
  const std::vector<InvalidRow> invalid = invalid_rows_of(model, included.rows);
  if (!invalid.empty()) {
    throw Error(Error::Kind::kBadInput,
                fmt::format("cannot include this row: it {}", invalid.front().reason),
                included.location_of(invalid.front().row));
  }
  for (const Row row : included.rows) model.required.push_back(row);
}

}  // namespace

LoadedModel load_job(const Arguments& arguments) {
  LoadedModel job = load_model(arguments.model);
  if (arguments.strength) job.model.strength = arguments.strength;
  validate(job.model);
  if (arguments.include) include_rows(job.model, *arguments.include);
  return job;
}

ArrayFile load_array(const Model& model, const std::string& path) {
  Source source = read_source(path);
  std::string name = source.name;
  ParsedArray parsed = parse_array(model, std::move(source));
  for (const std::string& warning : parsed.warnings) warn(warning);
  return {
      .name = std::move(name), .rows = std::move(parsed.rows), .lines = std::move(parsed.lines)};
}

std::vector<InvalidRow> invalid_rows_of(const Model& model, const Array& rows) {
  if (model.constraints.empty() && model.predicates.empty()) return {};
  // The same constraints under the smallest goal there is.
  const Model rules{.parameters = model.parameters,
                    .hidden = model.hidden,
                    .constraints = model.constraints,
                    .predicates = model.predicates,
                    .strength = 0,
                    .terms = {Term{.factors = {Factor{.columns = {0}, .strength = 1}}}}};
  return verify(rules, rows, {.max_examples = 0, .threads = 1}).invalid_rows;
}

}  // namespace tway::cli
