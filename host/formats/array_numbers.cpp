// The arrays of CASA and ACTS that are not tables of names and values.
#include <fmt/format.h>

#include <algorithm>

#include "formats/array_readers.hpp"
#include "formats/scanner.hpp"
#include "formats/spelling.hpp"

namespace tway::formats {
namespace {

/// Rows of value numbers, where each column counts from its entry of `first`.
void read_numbered(Scanner& in, const std::vector<Value>& first, RowCollector& rows) {
  const Model& model = rows.model();
  std::vector<std::string> expected;
  expected.reserve(model.parameters.size());
  for (const Parameter& parameter : model.parameters) {
    expected.push_back("the number of a value of " + excerpt(parameter.name));
  }
  while (!in.at_end()) {
    const int line = in.location().line;
    for (Column column = 0; column < std::ssize(model.parameters); ++column) {
      if (in.take("*")) continue;
      const auto number =
          in.number(expected[column], first[column], first[column] + model.value_count(column) - 1);
      rows.set({.column = column, .value = static_cast<Value>(number - first[column])});
    }
    rows.end_row(line);
  }
}

/// "Configuration #1:", then a line such as "2 = Size=large" for each cell.
void read_configurations(RowCollector& rows) {
  const std::string_view text = rows.text().view();
  int number = 0;
  int row_line = 0;
  for (const std::string_view whole_line : split(text, "\n")) {
    ++number;
    const std::string_view line = trimmed(whole_line);
    if (line.starts_with("Configuration #")) {
      if (row_line != 0) rows.end_row(row_line);
      row_line = number;
    } else if (row_line != 0 && !line.empty() && !consists_of(line, "-")) {
      const std::size_t offset = line.data() - text.data();
      const std::size_t first = line.find('=');
      const std::size_t second = line.find('=', first + 1);
      if (second == std::string_view::npos) {
        rows.text().fail(offset, "expected a cell such as 1 = Size=large, found " + excerpt(line));
      }
      const std::string_view cell = trimmed(line.substr(second + 1));
      rows.set_named(trimmed(line.substr(first + 1, second - first - 1)),
                     cell == "(don't care)" ? std::nullopt : std::optional(cell), offset);
    }
  }
  if (row_line != 0) rows.end_row(row_line);
}

}  // namespace

bool read_acts_rows(RowCollector& rows) {
  constexpr std::size_t kLongestHeading = 2'000;
  const std::string_view heading = rows.text().view().substr(0, kLongestHeading);
  const std::size_t rule = heading.find("\n-----");
  if (heading.find("\nConfiguration #") != std::string_view::npos) {
    read_configurations(rows);
    return true;
  }
  if (rule == std::string_view::npos || heading.find("Number of ") > rule) return false;
  Scanner in(rows.text());
  while (!in.at_end() && !in.take_line().starts_with("-----")) {
  }
  read_numbered(in, std::vector<Value>(rows.model().parameters.size()), rows);
  return true;
}

// The count tells it from rows with no header: it stands alone, and is no row of one cell.
bool read_casa_rows(RowCollector& rows) {
  Scanner in(rows.text());
  const std::string_view first_line = trimmed(in.take_line());
  if (!consists_of(first_line, kDigits) || !consists_of(rows.text().view(), "0123456789* \t\n")) {
    return false;
  }
  const std::int64_t count = parse_integer(first_line).value_or(-1);
  const std::vector<std::string_view> lines = split(rows.text().view(), "\n");
  const auto found =
      std::ranges::count_if(lines, [](auto line) { return !trimmed(line).empty(); }) - 1;
  if (rows.model().parameters.size() == 1 &&
      (count != found || rows.vocabulary().value_of(0, first_line))) {
    return false;
  }
  if (count != found) {
    rows.text().fail(0,
                     fmt::format("expected {} rows after this count, found {}", first_line, found));
  }
  read_numbered(in, first_value_numbers(rows.model()), rows);
  return true;
}

}  // namespace tway::formats
