#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "formats/pict.hpp"
#include "formats/spelling.hpp"

namespace tway {
namespace formats {
namespace {

using Cells = std::vector<Value>;
using Index = std::unordered_map<std::string, int>;

/// A name with the negative prefix finds a negative value first, and one without an ordinary one.
Index index_values(const Parameter& parameter, const PictSyntax& syntax) {
  Index index;
  for (const bool as_written : {true, false}) {
    for (Value value = 0; value < std::ssize(parameter.values); ++value) {
      const ValueTraits& traits = parameter.traits_of(value);
      const std::string prefix = traits.negative == as_written ? syntax.negative_prefix : "";
      index.emplace(pict_key(prefix + parameter.values[value], syntax), value);
      for (const std::string& alias : traits.aliases) {
        index.emplace(pict_key(prefix + alias, syntax), value);
      }
    }
  }
  return index;
}

/// Leaves out the rows that add nothing: repeats, and those that a fuller row holds.
void keep_distinct(const std::vector<Cells>& rows, const std::vector<int>& lines,
                   ParsedArray& kept) {
  std::set<Cells> seen;
  const auto free_cells = [](const Cells& row) { return std::ranges::count(row, kUnset); };
  std::multimap<std::ptrdiff_t, const Cells*> by_free_cells;
  for (const Cells& row : rows) by_free_cells.emplace(free_cells(row), &row);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const auto holds_it = [&](const auto& fuller) {
      return std::ranges::equal(*fuller.second, rows[at], [](Value held, Value asked) {
        return asked == kUnset || held == asked;
      });
    };
    if (!seen.insert(rows[at]).second ||
        std::any_of(by_free_cells.begin(), by_free_cells.lower_bound(free_cells(rows[at])),
                    holds_it)) {
      continue;
    }
    kept.rows.push_back(rows[at]);
    kept.lines.push_back(lines[at]);
  }
}

class SeedReader {
 public:
  SeedReader(const Model& model, const Text& text, const PictSyntax& syntax)
      : model_(model), text_(text), syntax_(syntax) {}

  ParsedArray read() {
    std::vector<Cells> rows;
    std::vector<int> lines;
    for (const std::string_view line : split(text_.view(), "\n")) {
      ++line_;
      if (trimmed(line).empty()) {
        const std::string_view rest = text_.view().substr(line.data() - text_.view().data());
        if (!trimmed(rest).empty()) warn("a blank line ends a seed file, so the rest is ignored");
        break;
      }
      if (line_ == 1) {
        read_header(line);
        continue;
      }
      Cells row = read_row(line);
      if (std::ranges::count(row, kUnset) == std::ssize(row)) continue;
      rows.push_back(std::move(row));
      lines.push_back(line_);
    }
    if (fields_.empty()) warn("the seed file is empty");
    keep_distinct(rows, lines, parsed_);
    return std::move(parsed_);
  }

 private:
  struct Field {
    Column column = 0;
    Index values;
  };

  void warn(const std::string& message) {
    parsed_.warnings.push_back(
        fmt::format("{}: {}", to_string({.file = text_.name(), .line = line_}), message));
  }

  // As written first, since with some separators a name may have blanks around it.
  [[nodiscard]] std::optional<int> look_up(const Index& index, std::string_view text) const {
    auto found = index.find(pict_key(text, syntax_));
    if (found == index.end()) found = index.find(pict_key(trimmed(text), syntax_));
    return found == index.end() ? std::nullopt : std::optional(found->second);
  }

  void read_header(std::string_view line) {
    Index columns;
    std::vector<std::string> names;
    for (const Parameter& parameter : model_.parameters) {
      columns.emplace(pict_key(parameter.name, syntax_), names.size());
      names.push_back(parameter.name);
    }
    for (const std::string_view name : split(line, "\t")) {
      std::optional<Field>& field = fields_.emplace_back();
      const std::optional<Column> column = look_up(columns, name);
      if (!column) {
        warn(fmt::format("column {} is no parameter and is ignored{}", excerpt(name),
                         suggestion(name, names)));
      } else if (!model_.parameters[*column].is_result) {
        field = {.column = *column, .values = index_values(model_.parameters[*column], syntax_)};
      }
    }
    if (std::ranges::none_of(fields_, [](const auto& field) { return field.has_value(); })) {
      warn(
          "no row is used: a seed file starts with names between tabs. 'tway generate --include' "
          "reads other forms");
    }
  }

  Cells read_row(std::string_view line) {
    Cells row(model_.parameters.size(), kUnset);
    const std::vector<std::string_view> cells = split(line, "\t");
    for (std::size_t at = 0; at < std::min(cells.size(), fields_.size()); ++at) {
      if (!fields_[at]) continue;
      const auto& [column, values] = *fields_[at];
      row[column] = look_up(values, cells[at]).value_or(kUnset);
      if (row[column] != kUnset || trimmed(cells[at]).empty()) continue;
      const Parameter& parameter = model_.parameters[column];
      warn(fmt::format("{} is no value of {}, so that cell is left free{}", excerpt(cells[at]),
                       excerpt(parameter.name), suggestion(cells[at], parameter.values)));
    }
    return row;
  }

  const Model& model_;
  const Text& text_;
  const PictSyntax& syntax_;
  std::vector<std::optional<Field>> fields_;
  ParsedArray parsed_;
  int line_ = 0;
};

}  // namespace
}  // namespace formats

ParsedArray parse_pict_seeds(const Model& model, Source seeds, const PictSyntax& syntax) {
  const formats::Text text(std::move(seeds));
  return formats::SeedReader(model, text, syntax).read();
}

}  // namespace tway
