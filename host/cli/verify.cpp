#include "tway/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "cli/commands.hpp"
#include "cli/coverage_report.hpp"
#include "cli/inputs.hpp"
#include "cli/output_file.hpp"
#include "cli/report.hpp"

namespace tway::cli {
namespace {

// The likely cause is a column missing from the file, which a list of tuples would not show.
void warn_of_empty_columns(const Model& model, const ArrayFile& array) {
  std::vector<std::string> names;
  for (Column column = 0; column < static_cast<Column>(array.rows.width()); ++column) {
    if (model.parameters[column].is_result) continue;
    const auto is_free = [&](Row row) { return row[column] == kUnset; };
    if (std::ranges::all_of(array.rows, is_free)) names.push_back(model.column_name(column));
  }
  if (names.empty()) return;
  warn(fmt::format("{}: no row has a value for '{}'{}", array.name, names.front(),
                   names.size() == 1 ? "" : " or " + counted(names.size() - 1, "other parameter")));
}

// A file cannot tell a repeated value from its first occurrence, so it could never cover it.
Model without_repeated_values(Model model) {
  for (Column column = 0; column < std::ssize(model.parameters); ++column) {
    const Parameter& parameter = model.parameters[column];
    std::set<std::pair<bool, std::string_view>> seen;
    for (Value value = 0; value < std::ssize(parameter.values); ++value) {
      if (seen.emplace(parameter.traits_of(value).negative, parameter.values[value]).second)
        continue;
      model.constraints.push_back(
          {.condition = !is(column, value),
           .name = fmt::format("the rule that a repeat in '{}' counts once", parameter.name)});
    }
  }
  return model;
}

}  // namespace

Exit run_verify(const Arguments& arguments) {
  LoadedModel job = load_job(arguments);
  std::optional<OutputFile> page;
  if (!arguments.reports.empty())
    protect_inputs(arguments, job, page.emplace(arguments.reports.front()), "--report");
  const Model model = without_repeated_values(std::move(job.model));
  const ArrayFile array = load_array(model, arguments.array, arguments.encoding);
  warn_of_empty_columns(model, array);
  const Verdict verdict = verify(
      model, array.rows,
      {.max_examples = page ? kMostInReport : kMostListed, .threads = arguments.options.threads});

  Report report;
  report.line("strength", strength_text(model));
  report.line("rows", grouped(array.rows.size()));
  report.line("invalid rows", grouped(verdict.invalid_rows.size()));
  report.examples(verdict.invalid_rows, verdict.invalid_rows.size(), [&](const InvalidRow& row) {
    return fmt::format("{}: {}", to_string(array.location_of(row.row)), row.reason);
  });
  if (!model.required.empty()) {
    report.line("included rows absent", grouped(verdict.absent_required.size()));
    report.examples(verdict.absent_required, verdict.absent_required.size(),
                    [](std::size_t row) { return fmt::format("included row {}", row + 1); });
  }
  report.line("missing tuples", grouped(verdict.missing));
  report.examples(verdict.missing_examples, verdict.missing,
                  [&](const std::vector<Cell>& tuple) { return tuple_text(model, tuple); });
  report.line("covered", fmt::format("{} of {}", percent_text(verdict.percent_covered()),
                                     counted(verdict.covered + verdict.missing, "valid tuple")));
  report.line("verdict", verdict.ok() ? "ok" : "failed");
  print(report.text());
  if (page)
    page->write(
        [&](std::ostream& out) { out << coverage_report(arguments.model, model, array, verdict); });
  return verdict.ok() ? Exit::kDone : Exit::kFaultFound;
}

}  // namespace tway::cli
