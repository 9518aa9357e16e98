// CTWedge models. The grammar is in notation_grammar.cpp.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "formats/model_draft.hpp"
#include "formats/model_formats.hpp"
#include "formats/model_writer.hpp"

namespace tway::formats {
namespace {

using Declaration = CtwedgeSyntax::Declaration;

Word word_of(const Syntax& atom) { return {.text = atom.text, .offset = atom.offset}; }

void add_range(ModelDraft& draft, const std::vector<Syntax>& items) {
  constexpr auto kLeast = std::numeric_limits<std::int64_t>::min();
  constexpr auto kMost = std::numeric_limits<std::int64_t>::max();
  const auto first = draft.integer(word_of(items[0]), "an integer", kLeast, kMost);
  const auto last = draft.integer(word_of(items[1]), "an integer", kLeast, kMost);
  const auto step = items.size() > 2 ? draft.integer(word_of(items[2]), "a step", 1, kMost) : 1;
  draft.add_range(first, last, step, items[0].offset);
}

void add_parameter(ModelDraft& draft, const Declaration& declaration) {
  const bool is_range = declaration.kind == Declaration::Kind::kRange;
  Parameter& parameter = draft.add_parameter(
      word_of(declaration.name), is_range ? Symbol::Type::kNumber : Symbol::Type::kText);
  if (is_range) {
    add_range(draft, declaration.items);
  } else if (declaration.kind == Declaration::Kind::kBoolean) {
    for (const char* value : {"true", "false"}) draft.add_value({.text = value});
  } else {
    for (const Syntax& item : declaration.items) draft.add_value(word_of(item));
    const auto is_quoted = [](const Syntax& item) { return item.kind == Syntax::Kind::kString; };
    if (!are_booleans(parameter.values) || std::ranges::any_of(declaration.items, is_quoted))
      return;
    for (std::string& value : parameter.values) value = ascii_lowercase(value);
  }
}

std::string domain_text(const ModelWriter& writer, Column column) {
  const std::vector<std::string>& values = writer.model().parameters[column].values;
  if (values == std::vector<std::string>{"true", "false"}) return "Boolean";
  if (const auto range = writer.range_of(column)) {
    return fmt::format("[{} .. {}]{}", values.front(), values.back(),
                       *range == 1 ? "" : fmt::format(" step {}", *range));
  }
  std::vector<std::string> elements;
  for (Value value = 0; value < std::ssize(values); ++value) {
    const bool keeps_case = writer.type_of(column) == Symbol::Type::kBoolean &&
                            values[value] != ascii_lowercase(values[value]);
    elements.push_back(keeps_case ? fmt::format("\"{}\"", values[value])
                                  : writer.literal({.column = column, .value = value}));
  }
  return fmt::format("{{ {} }}", fmt::join(elements, ", "));
}

}  // namespace

Model read_ctwedge(const Text& text) {
  const CtwedgeSyntax syntax = parse_ctwedge_syntax(text);
  ModelDraft draft(text, Notation::kCtwedge);
  for (const Declaration& declaration : syntax.parameters) add_parameter(draft, declaration);
  for (const auto& rule : syntax.rules) draft.add_constraint(rule.syntax, rule.offset);
  return draft.finish();
}

WrittenModel write_ctwedge(const Model& model) {
  require_only(model, "CTWedge", {});
  ModelWriter writer(model, Notation::kCtwedge);
  std::string text = "Model System\n\nParameters:\n";
  for (Column column = 0; column < model.column_count(); ++column) {
    text += fmt::format("  {} : {}\n", writer.name(column), domain_text(writer, column));
  }
  if (!model.constraints.empty()) text += "\nConstraints:\n";
  for (const Constraint& constraint : model.constraints) {
    text += fmt::format("  # {} #\n", writer.text_of(constraint.condition));
  }
  return {.text = std::move(text)};
}

}  // namespace tway::formats
