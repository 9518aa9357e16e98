#include "cli/coverage_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "cli/console.hpp"
#include "cli/html/page.hpp"
#include "cli/html/plots.hpp"
#include "tway/analysis.hpp"

namespace tway::cli {
namespace {

constexpr std::size_t kMostPoints = 300;
// The curves go this far past the array's own strength.
constexpr int kFurtherStrengths = 2;

using Table = std::vector<std::vector<std::string>>;

std::string curves(const CoverageProfile& profile) {
  std::vector<html::Series> lines;
  for (const CoverageCurve& curve : profile.curves) {
    const std::size_t rows = curve.shares.size() - 1;
    html::Series& line = lines.emplace_back(
        fmt::format("t = {}: {}{}", curve.strength, curve.is_estimate ? "about " : "",
                    curve.is_estimate ? fmt::format("{:.0f}%", 100 * curve.shares.back())
                                      : percent_text(100 * curve.shares.back())),
        curve.strength);
    const std::size_t points = std::clamp<std::size_t>(rows, 1, kMostPoints);
    for (std::size_t point = 0; point <= points; ++point) {
      const std::size_t row = rows * point / points;
      line.points.emplace_back(row, 100 * curve.shares[row]);
    }
  }
  return html::xy_plot("Coverage against rows", {.title = "rows"}, {.title = "% of valid tuples"},
                       lines, html::Marks::kLines);
}

std::string heat_map(const Model& model, const CoverageProfile& profile, std::size_t rows) {
  std::vector<std::string> names;
  std::vector<std::vector<html::Tile>> tiles;
  for (const Column column : profile.columns) names.push_back(model.column_name(column));
  for (const std::vector<PairCoverage>& line : profile.pairs) {
    tiles.emplace_back();
    for (const PairCoverage& pair : line) {
      const auto all = static_cast<double>(pair.covered + pair.missing);
      const bool lacks = pair.missing != 0;
      tiles.back().push_back(
          {.alarming = lacks,
           .depth = lacks ? 0.4 + 0.6 * static_cast<double>(pair.missing) / all
                          : static_cast<double>(pair.rows_needed) / static_cast<double>(rows),
           .text = lacks ? fmt::format("{} of {:.0f} missing", counted(pair.missing, "pair"), all)
                         : fmt::format("complete after {}", counted(pair.rows_needed, "row"))});
    }
  }
  const auto inputs = std::ranges::count(model.parameters, false, &Parameter::is_result);
  return html::triangle_map(
      std::ssize(names) == inputs
          ? "Pairs of columns"
          : fmt::format("Pairs among {} of {} columns", names.size(), grouped(inputs)),
      names, tiles);
}

std::string section(const char* title, std::uint64_t total, const Table& table) {
  if (total == 0) return fmt::format("<h2>{}</h2>\n<p class=\"good\">None.</p>\n", title);
  const std::uint64_t more = total - (table.size() - 1);
  return fmt::format("<h2>{}: {}</h2>\n{}{}", title, grouped(total),
                     html::table(table, table.front().size()),
                     more == 0 ? "" : fmt::format("<p>And {} more.</p>\n", grouped(more)));
}

}  // namespace

std::string coverage_report(const std::string& model_name, const Model& model,
                            const ArrayFile& array, const Verdict& verdict) {
  Array valid = array.rows;
  for (const InvalidRow& invalid : verdict.invalid_rows)
    std::ranges::fill(valid.edit(invalid.row), kUnset);
  Table invalid_rows = {{"row", "place", "fault"}};
  for (const InvalidRow& invalid : verdict.invalid_rows | std::views::take(kMostInReport))
    invalid_rows.push_back(
        {grouped(invalid.row + 1), to_string(array.location_of(invalid.row)), invalid.reason});
  Table missing = {{"tuple"}};
  std::vector<Column> involved;
  for (const std::vector<Cell>& tuple : verdict.missing_examples) {
    missing.push_back({tuple_text(model, tuple)});
    for (const Cell cell : tuple) involved.push_back(cell.column);
  }
  const CoverageProfile profile =
      profile_coverage(model, valid, strength_of(model) + kFurtherStrengths, involved);

  std::string body = fmt::format(
      "<p><b class=\"{}\">{}.</b> The {} of {} cover {} of the {} of {} (strength: {}).{}</p>\n",
      verdict.ok() ? "good" : "bad", verdict.ok() ? "Complete and valid" : "Failed",
      counted(array.rows.size(), "row"), html::escaped(array.name),
      percent_text(verdict.percent_covered()),
      counted(verdict.covered + verdict.missing, "valid tuple"), html::escaped(model_name),
      strength_text(model),
      verdict.absent_required.empty()
          ? ""
          : fmt::format(" They lack {}.", counted(verdict.absent_required.size(), "included row")));
  body += fmt::format(
      "<div class=\"figures\">\n{}{}</div>\n<p>A red square lacks pairs of values. A blue one has "
      "them all, and the darker it is, the more rows that took. Point at one for its figures. An "
      "invalid row covers nothing.</p>\n",
      curves(profile), heat_map(model, profile, array.rows.size()));
  body += section("Invalid rows", verdict.invalid_rows.size(), invalid_rows);
  body += section("Missing tuples", verdict.missing, missing);
  return html::page("Coverage report", body);
}

}  // namespace tway::cli
