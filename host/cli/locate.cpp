#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/output_file.hpp"
#include "cli/report.hpp"
#include "formats/text.hpp"
#include "tway/analysis.hpp"

namespace tway::cli {
namespace {

constexpr Value kPass = 0, kFail = 1;

constexpr std::array kUsualNames = {"result", "outcome", "status", "verdict"};

[[noreturn]] void refuse(const std::string& message) {
  throw Error(Error::Kind::kBadInput, message);
}

bool has_parameter(const Model& model, const std::string& name) {
  return std::ranges::any_of(model.parameters, [&](const Parameter& parameter) {
    return formats::ascii_lowercase(parameter.name) == formats::ascii_lowercase(name);
  });
}

/// The rows with one more cell, which is their outcome.
ParsedArray read_outcomes(const Arguments& arguments, Model model, const Source& source) {
  std::vector<std::string> names(kUsualNames.begin(), kUsualNames.end());
  if (!arguments.outcome_column.empty()) names = {arguments.outcome_column};
  std::erase_if(names, [&](const std::string& name) { return has_parameter(model, name); });
  model.parameters.push_back({.name = "",
                              .values = {"pass", "fail", "skip"},
                              .traits = {{.aliases = {"passed", "ok", "success"}},
                                         {.aliases = {"failed", "failure", "error"}},
                                         {.aliases = {"skipped"}}}});
  // A fault in reading counts only under a name that the file does have.
  const std::string text = formats::ascii_lowercase(formats::Text(source).view());
  std::optional<Error> fault;
  for (const std::string& name : names) {
    model.parameters.back().name = name;
    try {
      ParsedArray parsed = parse_array(model, source);
      if (std::ranges::any_of(parsed.rows, [](Row row) { return row.back() != kUnset; }))
        return parsed;
    } catch (const Error& error) {
      if (!fault && text.find(formats::ascii_lowercase(name)) != std::string::npos) fault = error;
    }
  }
  if (fault) throw Error(*fault);
  refuse(fmt::format(
      "{}: expected a column of pass and fail that is not a parameter, named {}", source.name,
      arguments.outcome_column.empty() ? "result, outcome, status or verdict, or as --column says"
                                       : formats::excerpt(arguments.outcome_column)));
}

}  // namespace

Exit run_locate(const Arguments& arguments) {
  const LoadedModel job = load_job(arguments);
  const Model& model = job.model;
  const OutputFile output(arguments.output);
  for (const std::string& file : job.files) protect(file, "the model", output, "--output");
  protect(arguments.array, "the results", output, "--output");
  const Source source = read_source(arguments.array, arguments.encoding, kMaxArrayGibibytes);
  const ParsedArray results = read_outcomes(arguments, model, source);
  for (const std::string& warning : results.warnings) warn(warning);
  Array passing;
  Array failing;
  std::vector<int> failing_lines;
  for (std::size_t at = 0; at < results.rows.size(); ++at) {
    const Row row = results.rows[at];
    if (row.back() == kPass) passing.push_back(row.first(row.size() - 1));
    if (row.back() != kFail) continue;
    failing.push_back(row.first(row.size() - 1));
    failing_lines.push_back(results.lines[at]);
  }
  const int strength = std::max(strength_of(model), 1);
  const Diagnosis diagnosis = locate_faults(model, passing, failing, strength, kMostListed);

  Report report;
  report.line("rows", fmt::format("{} passed, {} failed, {} not run", grouped(passing.size()),
                                  grouped(failing.size()),
                                  grouped(results.rows.size() - passing.size() - failing.size())));
  report.line(fmt::format("suspects of up to {}", counted(strength, "value")),
              grouped(diagnosis.suspect_count));
  report.examples(diagnosis.suspects, diagnosis.suspect_count, [&](const Suspect& suspect) {
    return fmt::format("{} {}  (in {})", suspect.is_likely ? '*' : ' ',
                       tuple_text(model, suspect.cells),
                       counted(suspect.failing_rows.size(), "failing row"));
  });
  if (!diagnosis.unexplained.empty()) {
    report.line("failures that need more values, or are not repeatable",
                grouped(diagnosis.unexplained.size()));
    report.examples(diagnosis.unexplained, diagnosis.unexplained.size(), [&](std::size_t row) {
      return to_string(Location{.file = source.name, .line = failing_lines[row]});
    });
  }
  report.line("rows to run next", grouped(diagnosis.next_rows.size()));
  print(report.text());
  if (diagnosis.next_rows.empty() && arguments.output == "-") return Exit::kDone;
  const ArrayFormat format =
      arguments.format.value_or(array_format_of_file(arguments.output).value_or(ArrayFormat::kCsv));
  output.write([&](std::ostream& out) { write_array(out, model, diagnosis.next_rows, format); });
  return Exit::kDone;
}

}  // namespace tway::cli
