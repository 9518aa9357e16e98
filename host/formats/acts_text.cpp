// ACTS text models: sections of lines.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "formats/acts.hpp"
#include "formats/model_draft.hpp"
#include "formats/model_formats.hpp"

namespace tway::formats {
namespace {

using View = std::string_view;

enum class Section : std::uint8_t {
  kSystem,
  kParameter,
  kGroup,
  kRelation,
  kConstraint,
  kTestSet,
  kMisc,
};
const std::vector<std::string> kSectionNames = {"System",     "Parameter", "Group", "Relation",
                                                "Constraint", "Test Set",  "Misc"};

std::vector<View> pieces_of(View text, View separator) {
  std::vector<View> pieces = split(text, separator);
  for (View& piece : pieces) piece = trimmed(piece);
  return pieces;
}

/// Takes lines off `rest` up to one that is neither empty nor a comment. Empty at the end.
View next_line(View& rest) {
  while (!rest.empty()) {
    const std::size_t end = std::min(rest.find('\n'), rest.size() - 1);
    const View line = trimmed(rest.substr(0, end + 1));
    rest.remove_prefix(end + 1);
    if (!line.empty() && !line.starts_with("--")) return line;
  }
  return {};
}

bool is_bracketed(View text) { return text.starts_with('[') && text.ends_with(']'); }
View inside(View text) { return trimmed(text.substr(1, text.size() - 2)); }

std::string squeezed(View text) {
  std::string letters = ascii_lowercase(text);
  std::erase_if(letters, is_space);
  if (letters.ends_with('s')) letters.pop_back();
  return letters;
}

std::optional<Section> section_of(View line) {
  if (!is_bracketed(line)) return std::nullopt;
  const auto found = std::ranges::find(kSectionNames, squeezed(inside(line)), squeezed);
  if (found == kSectionNames.end()) return std::nullopt;
  return static_cast<Section>(found - kSectionNames.begin());
}

class ActsReader {
 public:
  ActsReader(const Text& text, std::vector<std::string>& warnings)
      : text_(text), warnings_(warnings), draft_(text, Notation::kActs) {}

  Model read() {
    std::map<Section, std::vector<View>> lines = sections();
    for (const View line : lines[Section::kSystem]) read_setting(line);
    for (const View line : lines[Section::kParameter]) read_parameter(line);
    read_groups(lines[Section::kGroup]);
    for (const View line : lines[Section::kRelation]) read_relation(line);
    for (const View line : lines[Section::kConstraint]) read_constraint(line);
    read_rows(lines[Section::kTestSet]);
    return draft_.finish_without_invalid_rows(warnings_);
  }

 private:
  [[nodiscard]] Word word(View piece) const {
    return {.text = piece, .offset = static_cast<std::size_t>(piece.data() - text_.view().data())};
  }

  [[nodiscard]] std::vector<Word> words(View list) const {
    std::vector<Word> result;
    for (const View piece : pieces_of(list, ",")) result.push_back(word(piece));
    return result;
  }

  [[noreturn]] void fail_expecting(const char* what, View found,
                                   const std::string& hint = "") const {
    text_.fail(word(found).offset,
               fmt::format("expected {}, found {}{}", what, excerpt(found), hint));
  }

  [[nodiscard]] std::map<Section, std::vector<View>> sections() const {
    std::map<Section, std::vector<View>> lines;
    std::optional<Section> section;
    View rest = text_.view();
    for (View line = next_line(rest); !line.empty(); line = next_line(rest)) {
      if (const auto next = section_of(line)) {
        section = next;
      } else if (section && !is_bracketed(line)) {
        lines[*section].push_back(line);
      } else {
        fail_expecting("a section such as [Parameter]", line,
                       is_bracketed(line) ? suggestion(inside(line), kSectionNames) : "");
      }
    }
    return lines;
  }

  /// The text after "key:", if that is how the line starts.
  static std::optional<View> setting(View line, View key) {
    const std::size_t colon = line.find(':');
    if (colon == View::npos || squeezed(line.substr(0, colon)) != squeezed(key))
      return std::nullopt;
    return trimmed(line.substr(colon + 1));
  }

  void read_setting(View line) {
    if (const auto strength = setting(line, "Strength")) {
      draft_.model().strength = draft_.integer(word(*strength), "a strength", 1, limits::kColumns);
    }
  }

  void read_parameter(View line) {
    const std::size_t colon = line.find(':');
    const View head = trimmed(line.substr(0, colon));
    const std::size_t open = head.rfind('(');
    if (colon == View::npos || open == View::npos || !head.ends_with(')')) {
      fail_expecting("'name (type) : values'", line);
    }
    const View type_name = inside(head.substr(open));
    const auto type = std::ranges::find_if(kActsTypes, [&](const ActsType& each) {
      return each.name == ascii_lowercase(type_name) ||
             each.other_name == ascii_lowercase(type_name);
    });
    if (type == kActsTypes.end()) fail_expecting("the type int, enum or boolean", type_name);
    draft_.add_parameter(word(trimmed(head.substr(0, open))), type->type);
    const std::vector<View> lists = pieces_of(line.substr(colon + 1), ";");
    if (lists.size() > 2) fail_expecting("commas between values, and one ';' at most", line);
    read_values(lists.front(), false);
    if (lists.size() > 1) read_values(lists.back(), true);
  }

  void read_values(View list, bool negative) {
    if (list.ends_with(',')) list.remove_suffix(1);
    if (list.empty()) return;
    for (View value : pieces_of(list, ",")) {
      const bool base = is_bracketed(value);
      if (base) value = inside(value);
      if (value.empty() || value.find('"') != View::npos) {
        fail_expecting("a value, without quotes", value);
      }
      draft_.add_value(word(value), {.negative = negative, .base = base});
    }
  }

  void read_groups(const std::vector<View>& lines) {
    for (std::size_t at = 0; at < lines.size(); at += 2) {
      const auto count = setting(lines[at], "Num of Params");
      const auto size =
          at + 1 < lines.size() ? setting(lines[at + 1], "Domain Size") : std::nullopt;
      if (!count || !size)
        fail_expecting("'Num of Params: k' and then 'Domain Size: v'", lines[at]);
      const auto columns = draft_.integer(word(*count), "a count", 1, limits::kColumns);
      const auto values = draft_.integer(word(*size), "a size", 1, limits::kValues);
      const std::size_t offset = word(lines[at]).offset;
      check_limits(columns, columns * values, draft_.locate(offset));
      for (std::int64_t column = 0; column < columns; ++column) {
        draft_.add_parameter({fmt::format("P{}", draft_.model().parameters.size()), offset},
                             Symbol::Type::kText);
        for (std::int64_t value = 0; value < values; ++value) {
          draft_.add_value({fmt::format("v{}", value), offset});
        }
      }
    }
  }

  void read_relation(View line) {
    const View list = trimmed(line.substr(line.find(':') + 1));
    if (!list.starts_with('(') || !list.ends_with(')')) {
      fail_expecting("'label : (names, strength)'", line);
    }
    std::vector<Word> names = words(inside(list));
    const Word strength = names.back();
    names.pop_back();
    draft_.model().terms.push_back({.factors = {draft_.factor(names, strength)}});
  }

  // A label ends at a colon, unless a string or an operator comes first.
  void read_constraint(View line) {
    const std::size_t end = line.find_first_of(":\"'=<>&|!(");
    if (end != View::npos && line[end] == ':') line = trimmed(line.substr(end + 1));
    // The example in the ACTS guide has two constraints on a line, and people have copied it.
    for (View rest = line; true; line = rest) {
      const Snippet snippet{.source = line, .start = word(line).offset};
      draft_.add_constraint(parse_first_constraint(text_, snippet, Notation::kActs, rest),
                            snippet.start);
      if (rest.empty()) return;
      if (!draft_.is_column(rest.substr(0, rest.find_first_of(" \t=!<>")))) {
        fail_expecting("an operator or the end of the line", rest);
      }
      warnings_.push_back(
          fmt::format("{}: no operator comes before {}, so it starts another constraint",
                      to_string(draft_.locate(word(rest).offset)), excerpt(rest)));
    }
  }

  void read_rows(std::span<const View> lines) {
    if (lines.empty()) return;
    const std::vector<Word> first = words(lines.front());
    const bool has_header = !is_row(first);
    const std::vector<Column> columns = draft_.header(has_header ? first : std::vector<Word>());
    for (const View line : lines.subspan(has_header ? 1 : 0)) {
      draft_.add_row(columns, words(line), word(line).offset);
    }
  }

  bool is_row(const std::vector<Word>& cells) {
    const Vocabulary vocabulary(draft_.model());
    const auto is_name = [&](Word cell) { return !vocabulary.columns_named(cell.text).empty(); };
    if (std::ranges::all_of(cells, is_name)) return false;
    return std::ranges::none_of(cells, is_name) ||
           (!draft_.model().parameters.empty() && vocabulary.value_of(0, cells.front().text));
  }

  const Text& text_;
  std::vector<std::string>& warnings_;
  ModelDraft draft_;
};

std::string values_text(const Parameter& parameter) {
  std::vector<std::string> valid, invalid;
  for (Value value = 0; value < std::ssize(parameter.values); ++value) {
    const std::string& text = parameter.values[value];
    if (is_bracketed(text) || text.starts_with("--")) {
      refuse_to_write("ACTS text", fmt::format("the value {}", excerpt(text)));
    }
    const ValueTraits& traits = parameter.traits_of(value);
    (traits.negative ? invalid : valid).push_back(traits.base ? fmt::format("[{}]", text) : text);
  }
  return fmt::format("{}{}{}", fmt::join(valid, ", "), invalid.empty() ? "" : " ; ",
                     fmt::join(invalid, ", "));
}

std::string rows_text(const Model& model) {
  std::vector<View> cells;
  cells.reserve(model.parameters.size());
  for (const Parameter& parameter : model.parameters) cells.emplace_back(parameter.name);
  std::string text = fmt::format("\n[Test Set]\n{}\n", fmt::join(cells, ", "));
  for (const Row row : model.required) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      cells[column] =
          row[column] == kUnset ? "*" : View(model.parameters[column].values[row[column]]);
    }
    text += fmt::format("{}\n", fmt::join(cells, ", "));
  }
  return text;
}

}  // namespace

std::size_t acts_type_of(const ModelWriter& writer, Column column) {
  return std::ranges::find(kActsTypes, writer.type_of(column), &ActsType::type) -
         kActsTypes.begin();
}

void require_acts_features(const Model& model, const char* format, std::string_view forbidden) {
  require_only(model, format,
               {Feature::kNegativeValues, Feature::kBaseValues, Feature::kRelations,
                Feature::kRequiredRows});
  for (const Parameter& parameter : model.parameters) {
    for (const std::string& value : parameter.values) {
      const bool reads_as_free = value.empty() || (value == "*" && !model.required.empty());
      if (reads_as_free || trimmed(value) != value ||
          value.find_first_of(forbidden) != View::npos) {
        refuse_to_write(format,
                        fmt::format("the value {} of {}", excerpt(value), excerpt(parameter.name)));
      }
    }
  }
}

bool looks_like_acts(const Text& text) {
  View rest = text.view();
  if (section_of(next_line(rest))) return true;
  for (View line = next_line(rest); !line.empty(); line = next_line(rest)) {
    // In PICT, a name in brackets on a line of its own is followed by an operator.
    if (section_of(line) == Section::kParameter) return next_line(rest).find(':') != View::npos;
  }
  return false;
}

Model read_acts(const Text& text, std::vector<std::string>& warnings) {
  return ActsReader(text, warnings).read();
}

WrittenModel write_acts(const Model& model) {
  require_acts_features(model, "ACTS text", ",;\"\\\n\r");
  ModelWriter writer(model, Notation::kActs);
  std::string text = "[System]\nName: System\n";
  if (model.strength) text += fmt::format("Strength: {}\n", *model.strength);
  text += "\n[Parameter]\n";
  for (Column column = 0; column < model.column_count(); ++column) {
    text += fmt::format("{} ({}) : {}\n", writer.name(column),
                        kActsTypes[acts_type_of(writer, column)].name,
                        values_text(model.parameters[column]));
  }
  if (!model.terms.empty()) text += "\n[Relation]\n";
  for (int number = 0; const Term& term : model.terms) {
    text += fmt::format("R{} : (", ++number);
    for (const Column column : term.factors.front().columns) text += writer.name(column) + ", ";
    text += fmt::format("{})\n", term.factors.front().strength);
  }
  if (!model.constraints.empty()) text += "\n[Constraint]\n";
  for (const Constraint& constraint : model.constraints) {
    text += writer.text_of(constraint.condition) + '\n';
  }
  if (!model.required.empty()) text += rows_text(model);
  return {.text = std::move(text)};
}

}  // namespace tway::formats
