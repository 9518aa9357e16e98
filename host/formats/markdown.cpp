#include "formats/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "formats/array_readers.hpp"
#include "formats/spelling.hpp"

namespace tway::formats {
namespace {

constexpr std::string_view kSpecial = "\\|*_`<>[]&~$";
constexpr std::size_t kMostLinesAboveTable = 50;

/// Undoes backslashes before punctuation, and numeric references to ASCII characters.
std::string unescaped(std::string_view cell) {
  constexpr std::size_t kLongestReference = std::string_view("&#127;").size();
  std::string text;
  while (!cell.empty()) {
    if (cell.starts_with("&#")) {
      const std::size_t end = cell.substr(0, kLongestReference).find(';');
      const auto code =
          end == std::string_view::npos ? 0 : parse_integer(cell.substr(2, end - 2)).value_or(0);
      if (code > 0 && code < 0x80) {
        text += static_cast<char>(code);
        cell.remove_prefix(end + 1);
        continue;
      }
    }
    if (cell.size() > 1 && cell[0] == '\\' &&
        std::ispunct(static_cast<unsigned char>(cell[1])) != 0) {
      cell.remove_prefix(1);
    }
    text += cell.front();
    cell.remove_prefix(1);
  }
  return text;
}

std::vector<std::string_view> cells_of(std::string_view line) {
  line = trimmed(line);
  std::vector<std::string_view> cells;
  std::size_t start = line.starts_with('|') ? 1 : 0;
  for (std::size_t at = start; at < line.size(); at += line[at] == '\\' ? 2 : 1) {
    if (line[at] != '|') continue;
    cells.push_back(trimmed(line.substr(start, at - start)));
    start = at + 1;
  }
  if (start < line.size()) cells.push_back(trimmed(line.substr(start)));
  return cells;
}

bool is_table_line(std::string_view line) { return line.find('|') != std::string_view::npos; }

bool is_rule(std::string_view line) {
  return consists_of(line, "|-: \t") && is_table_line(line) &&
         std::ranges::all_of(cells_of(line),
                             [](std::string_view cell) {
                               return cell.find("--") != std::string_view::npos ||
                                      cell.find(':') != std::string_view::npos;
                             }) &&
         line.find('-') != std::string_view::npos;
}

}  // namespace

std::string markdown_escaped(std::string_view text) {
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (is_space(c) && (c != ' ' || at == 0 || at + 1 == text.size())) {
      escaped += fmt::format("&#{};", static_cast<int>(c));
      continue;
    }
    if (kSpecial.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

bool read_markdown_rows(RowCollector& rows) {
  const std::string_view text = rows.text().view();
  if (!is_table_line(text)) return false;
  const std::vector<std::string_view> lines = split(text, "\n");
  const auto top = std::span(lines).first(std::min(lines.size(), kMostLinesAboveTable));
  const auto header = std::ranges::find_if(top, is_table_line);
  if (top.end() - header < 2 || !is_rule(header[1])) return false;

  std::vector<std::string> names;
  for (const std::string_view cell : cells_of(*header)) names.push_back(unescaped(cell));
  for (auto line = static_cast<std::size_t>(header - top.begin()) + 2; line < lines.size();
       ++line) {
    if (!is_table_line(lines[line])) continue;
    const std::vector<std::string_view> cells = cells_of(lines[line]);
    if (cells.size() != names.size()) {
      rows.text().fail(
          lines[line].data() - text.data(),
          fmt::format("expected {} cells in this row, found {}", names.size(), cells.size()));
    }
    for (std::size_t at = 0; at < cells.size(); ++at) {
      rows.set_named(names[at], unescaped(cells[at]), cells[at].data() - text.data());
    }
    rows.end_row(static_cast<int>(line) + 1);
  }
  return true;
}

}  // namespace tway::formats
