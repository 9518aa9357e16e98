#include <fmt/format.h>

#include <functional>
#include <map>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/output_file.hpp"
#include "cli/report.hpp"
#include "tway/explain.hpp"

namespace tway::cli {
namespace {

std::string level_spec_of(const Model& model) {
  std::map<std::size_t, int, std::greater<>> columns_by_size;
  for (const Parameter& parameter : model.parameters) ++columns_by_size[parameter.values.size()];
  std::string spec;
  for (const auto& [size, columns] : columns_by_size) {
    spec += fmt::format("{}{}^{}", spec.empty() ? "" : " ", size, columns);
  }
  return spec;
}

void report_redundancy(Report& report, const Model& model) {
  const auto redundant = redundant_constraints(model);
  report.line("redundant constraints", redundant ? grouped(redundant->size())
                                                 : fmt::format("not sought among more than {}",
                                                               grouped(kMostConstraintsToCompare)));
  if (!redundant) return;
  report.examples(*redundant, redundant->size(),
                  [](const RedundantConstraint& constraint) { return constraint.name; });
}

}  // namespace

Exit run_info(const Arguments& arguments) {
  const Model model = load_job(arguments).model;
  const Info info = describe(model);

  Report report;
  report.line("parameters", grouped(model.parameters.size()));
  report.line("sizes", level_spec_of(model));
  report.line("constraints", grouped(model.constraints.size()));
  report_redundancy(report, model);
  report.line("dead values", grouped(info.dead_values.size()));
  report.examples(info.dead_values, info.dead_values.size(), [&](const Cell& cell) {
    return fmt::format("{}, because of {}", tuple_text(model, {&cell, 1}),
                       why_impossible(model, {cell}));
  });
  report.line(
      "forbidden tuples",
      fmt::format("{}{}", grouped(info.forbidden_tuples.size()),
                  info.forbidden_tuples_are_all ? "" : " known; a solver decides the rest"));
  report.examples(info.forbidden_tuples, info.forbidden_tuples.size(),
                  [&](const std::vector<Cell>& tuple) { return tuple_text(model, tuple); });
  report.line("strength", strength_text(model));
  report.line("tuples", grouped(info.tuples));
  report.line("lower bound", counted(info.lower_bound, "row"));
  report.line("estimated size", counted(info.estimated_rows, "row"));
  report.line("estimated time", fmt::format("{} to the first array, on one core",
                                            duration_text(info.estimated_seconds)));
  report.line("estimated memory", size_text(info.estimated_bytes));
  print(report.text());
  return Exit::kDone;
}

}  // namespace tway::cli
