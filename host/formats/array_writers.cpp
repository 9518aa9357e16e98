#include "formats/array_writers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <ostream>

#include "formats/csv.hpp"
#include "formats/markdown.hpp"
#include "formats/vocabulary.hpp"

namespace tway::formats {
namespace {

/// The text of a name or value in some form.
using Escape = std::function<std::string(std::string_view)>;

/// Each cell's text, with the punctuation around it, worked out once for each name of each value.
class Spellings {
 public:
  /// Gets a cell and one of its names, or no name for a free cell.
  using Spell = std::function<std::string(Cell, const std::optional<std::string>&)>;

  Spellings(const Model& model, const std::string& negative_prefix, const Spell& spell) {
    for (Column column = 0; column < std::ssize(model.parameters); ++column) {
      const Parameter& parameter = model.parameters[column];
      std::vector<Entry>& entries = columns_.emplace_back();
      entries.push_back({.next = spell({.column = column, .value = kUnset}, std::nullopt)});
      for (Value value = 0; value < std::ssize(parameter.values); ++value) {
        const ValueTraits& traits = parameter.traits_of(value);
        const auto text_of = [&](const std::string& name) {
          return spell({.column = column, .value = value},
                       traits.negative ? negative_prefix + name : name);
        };
        Entry& entry = entries.emplace_back(Entry{.next = text_of(parameter.values[value])});
        for (const std::string& alias : traits.aliases) entry.later.push_back(text_of(alias));
      }
    }
  }

  void write(std::ostream& out, const Array& rows, std::string_view between_rows = "") {
    constexpr std::size_t kBlock = 1 << 16;
    std::string block;
    for (std::size_t row = 0; row < rows.size() && out; ++row) {
      if (row > 0) block += between_rows;
      for (std::size_t column = 0; column < columns_.size(); ++column) {
        Entry& entry = columns_[column][rows[row][column] - kUnset];
        block += entry.next;
        if (entry.later.empty()) continue;
        entry.next.swap(entry.later[entry.turn]);
        entry.turn = (entry.turn + 1) % entry.later.size();
      }
      if (block.size() < kBlock) continue;
      out << block;
      block.clear();
    }
    out << block;
  }

 private:
  struct Entry {
    std::string next;
    std::vector<std::string> later{};  // the other names, a queue that starts at `turn`
    std::size_t turn = 0;
  };

  std::vector<std::vector<Entry>> columns_;  // a column's first entry is for kUnset
};

struct Punctuation {
  std::string_view before_row{};
  std::string_view between_cells = ",";
  std::string_view after_row = "\n";

  [[nodiscard]] std::string around(const Model& model, Column column, std::string_view cell) const {
    const bool is_last = column + 1 == std::ssize(model.parameters);
    return fmt::format("{}{}{}", column == 0 ? before_row : "", cell,
                       is_last ? after_row : between_cells);
  }
};

void write_header(std::ostream& out, const Model& model, const Punctuation& marks,
                  const Escape& escape) {
  std::string header;
  for (Column column = 0; column < std::ssize(model.parameters); ++column) {
    header += marks.around(model, column, escape(model.column_name(column)));
  }
  out << header;
}

// Where every mark for a free cell is also a value, any value has to stand for it.
void write_body(std::ostream& out, const Model& model, const Array& rows, const Punctuation& marks,
                const Escape& escape) {
  Spellings(model, model.negative_prefix, [&](Cell cell, const std::optional<std::string>& name) {
    if (name) return marks.around(model, cell.column, escape(*name));
    const Parameter& parameter = model.parameters[cell.column];
    const std::vector<std::string_view> free = free_cell_marks(parameter);
    return marks.around(
        model, cell.column,
        free.empty() ? escape(parameter.values.front()) : std::string(free.front()));
  }).write(out, rows);
}

void write_table(std::ostream& out, const Model& model, const Array& rows, const Punctuation& marks,
                 const Escape& escape) {
  write_header(out, model, marks, escape);
  write_body(out, model, rows, marks, escape);
}

std::string comma_field(std::string_view text) { return csv_field(text, ','); }

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c >= 0 && c < ' ' ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

Spellings json_objects(const Model& model, const Punctuation& marks) {
  return {model, model.negative_prefix, [&](Cell cell, const std::optional<std::string>& name) {
            return marks.around(model, cell.column,
                                fmt::format("{}: {}", json_string(model.column_name(cell.column)),
                                            name ? json_string(*name) : "null"));
          }};
}

void write_json_list(std::ostream& out, Spellings spellings, const Array& rows) {
  out << "[\n";
  spellings.write(out, rows, ",\n");
  out << (rows.empty() ? "]\n" : "\n]\n");
}

}  // namespace

void write_csv(std::ostream& out, const Model& model, const Array& rows) {
  write_table(out, model, rows, {}, comma_field);
}

void write_tsv(std::ostream& out, const Model& model, const Array& rows) {
  // A lone column shows no tab, so a reader would split it at any bare comma.
  const char separator = model.parameters.size() == 1 ? ',' : '\t';
  write_table(out, model, rows, {.between_cells = "\t"},
              [&](std::string_view text) { return csv_field(text, separator); });
}

void write_excel_csv(std::ostream& out, const Model& model, const Array& rows) {
  out << "\uFEFF";  // without it Excel reads the system's code page
  write_table(out, model, rows, {.after_row = "\r\n"}, spreadsheet_field);
}

void write_json_array(std::ostream& out, const Model& model, const Array& rows) {
  write_json_list(out, json_objects(model, {"  {", ", ", "}"}), rows);
}

void write_json_lines(std::ostream& out, const Model& model, const Array& rows) {
  json_objects(model, {"{", ", ", "}\n"}).write(out, rows);
}

void write_markdown(std::ostream& out, const Model& model, const Array& rows) {
  const Punctuation marks{"| ", " | ", " |\n"};
  write_header(out, model, marks, markdown_escaped);
  write_header(out, model, marks, [](std::string_view) { return "---"; });
  write_body(out, model, rows, marks, markdown_escaped);
}

// ACTS puts the date on the first line. Without it, the same run gives the same file.
void write_acts_array(std::ostream& out, const Model& model, const Array& rows) {
  std::size_t most_values = 0;
  for (const Parameter& parameter : model.parameters) {
    most_values = std::max(most_values, parameter.values.size());
  }
  constexpr int kMixed = -1;
  out << fmt::format(
      "# ACTS Test Suite Generation: tway\n"
      "#  '*' represents don't care value\n"
      "# Degree of interaction coverage: {}\n"
      "# Number of parameters: {}\n"
      "# Maximum number of values per parameter: {}\n"
      "# Number of configurations: {}\n",
      model.terms.empty() ? strength_of(model) : kMixed, model.parameters.size(), most_values,
      rows.size());
  write_csv(out, model, rows);
}

void write_casa_array(std::ostream& out, const Model& model, const Array& rows) {
  const std::vector<Value> first = first_value_numbers(model);
  out << rows.size() << '\n';
  Spellings(model, "", [&](Cell cell, const std::optional<std::string>& name) {
    return Punctuation{.between_cells = " "}.around(
        model, cell.column, name ? std::to_string(first[cell.column] + cell.value) : "*");
  }).write(out, rows);
}

void write_pict_array(std::ostream& out, const Model& model, const Array& rows) {
  write_table(out, model, rows, {.between_cells = "\t"},
              [](std::string_view text) { return std::string(text); });
}

void write_pict_json_array(std::ostream& out, const Model& model, const Array& rows) {
  const auto spell = [&](Cell cell, const std::optional<std::string>& name) {
    const Parameter& parameter = model.parameters[cell.column];
    return Punctuation{"  [\n", ",\n", "\n  ]"}.around(
        model, cell.column,
        fmt::format("    {{\n      \"key\": {},\n      \"value\": {}\n    }}",
                    json_string(parameter.name),
                    json_string(name.value_or(parameter.is_result ? "?" : "*"))));
  };
  write_json_list(out, Spellings(model, "", spell), rows);
}

}  // namespace tway::formats
