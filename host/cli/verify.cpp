#include "tway/verify.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/output_file.hpp"
#include "cli/report.hpp"

namespace tway::cli {

Exit run_verify(const Arguments& arguments) {
  const Model model = load_job(arguments).model;
  const ArrayFile array = load_array(model, arguments.array);
  const Verdict verdict = verify(
      model, array.rows, {.max_examples = kMostListed, .threads = arguments.options.threads});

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
  return verdict.ok() ? Exit::kDone : Exit::kFaultFound;
}

}  // namespace tway::cli
