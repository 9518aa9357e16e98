#include "formats/model_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "formats/model_draft.hpp"

namespace tway::formats {
namespace {

using Kind = Condition::Kind;

// Bytes written and values tried, at all levels of all constraints. Equivalences double in ACTS,
// and a comparison that a format lacks is spelt out value by value.
constexpr std::int64_t kMaxEffort = 200'000'000;

constexpr std::array kRelationSigns = {"=", "!=", "<", "<=", ">", ">="};
constexpr std::array<std::string_view, 13> kKeywords = {
    "true", "True", "TRUE", "false", "False", "FALSE",      "not",
    "NOT",  "and",  "AND",  "or",    "OR",    "Constraints"};

std::vector<std::pair<Feature, std::string>> features_of(const Model& model) {
  std::vector<std::pair<Feature, std::string>> found;
  const auto note = [&](bool present, Feature feature, const char* what, std::string_view of = "") {
    if (present) found.emplace_back(feature, of.empty() ? what : what + (" " + excerpt(of)));
  };
  for (const Parameter& each : model.parameters) {
    const auto any_value = [&](auto test) { return std::ranges::any_of(each.traits, test); };
    note(any_value([](const ValueTraits& traits) { return !traits.aliases.empty(); }),
         Feature::kAliases, "the aliases in", each.name);
    note(any_value([](const ValueTraits& traits) { return traits.weight != 1; }), Feature::kWeights,
         "the weights in", each.name);
    note(any_value(&ValueTraits::negative), Feature::kNegativeValues, "the negative values of",
         each.name);
    note(any_value(&ValueTraits::base), Feature::kBaseValues, "the base values of", each.name);
    note(each.order.has_value(), Feature::kOrders, "the order of", each.name);
    note(each.is_result, Feature::kResults, "the result parameter", each.name);
    note(each.applies.has_value(), Feature::kConditionalParameters, "the conditional parameter",
         each.name);
  }
  note(!model.predicates.empty(), Feature::kPredicates, "constraints that are written as code");
  note(!model.sub_models.empty(), Feature::kSubModels, "sub-models");
  note(model.base_choice, Feature::kBaseChoice, "base choice as the goal");
  note(!model.hidden.empty(), Feature::kHiddenColumns, "hidden columns");
  note(model.strength == 0, Feature::kGeneralTerms, "a goal with no overall strength");
  for (const Term& term : model.terms) {
    const bool is_relation = term.factors.size() == 1 && term.unwanted.empty();
    note(is_relation, Feature::kRelations, "mixed strength");
    note(!is_relation, Feature::kGeneralTerms, "a goal with several factors or unwanted values");
  }
  note(!model.required.empty(), Feature::kRequiredRows, "rows to include");
  return found;
}

std::string enclosed(std::string_view text, char open, char close) {
  std::string result(1, open);
  for (const char c : text) {
    const std::size_t control = std::string_view("\n\t\r").find(c);
    if (c == close || c == '\\' || control != std::string_view::npos) result += '\\';
    result += control == std::string_view::npos ? c : "ntr"[control];
  }
  return result + close;
}

void substitute(Expression& expression, Cell cell) {
  if (expression.kind == Expression::Kind::kColumn && expression.column == cell.column) {
    expression = constant(expression.numbers[cell.value]);
  }
  for (Expression& operand : expression.operands) substitute(operand, cell);
}

bool is_set(const Condition& condition) {
  return condition.kind == Kind::kIs || condition.kind == Kind::kIn;
}

std::vector<Value> values_of(const Condition& set) {
  return set.kind == Kind::kIs ? std::vector{set.cell.value} : set.values;
}

}  // namespace

void refuse_to_write(std::string_view format, std::string_view what) {
  throw Error(Error::Kind::kBadInput, fmt::format("{} cannot express {}", format, what));
}

void require_only(const Model& model, std::string_view format,
                  std::initializer_list<Feature> allowed) {
  for (const auto& [feature, what] : features_of(model)) {
    if (std::ranges::count(allowed, feature) == 0) refuse_to_write(format, what);
  }
}

ModelWriter::ModelWriter(const Model& model, Notation notation)
    : model_(model), notation_(notation), integers_(model.column_count()) {
  const auto require_distinct = [&](std::vector<std::string_view>& names, const std::string& what) {
    std::ranges::sort(names);
    const auto twice = std::ranges::adjacent_find(names);
    if (twice == names.end()) return;
    refuse_to_write(format(), fmt::format("two {} called {}", what, excerpt(*twice)));
  };
  for (Column column = 0; column < model.column_count(); ++column) {
    sorted_names_.emplace_back(model.column_name(column));
    if (sorted_names_.back().empty()) refuse_to_write(format(), "a parameter with no name");
    std::vector<std::int64_t>& integers = integers_[column];
    if (column >= std::ssize(model.parameters)) {
      for (Value value = 0; value < model.value_count(column); ++value) integers.push_back(value);
      types_.push_back(Symbol::Type::kNumber);
      continue;
    }
    const Parameter& parameter = model.parameters[column];
    std::vector<std::string_view> spellings(parameter.values.begin(), parameter.values.end());
    for (const ValueTraits& traits : parameter.traits) {
      spellings.insert(spellings.end(), traits.aliases.begin(), traits.aliases.end());
    }
    require_distinct(spellings, "values of " + excerpt(parameter.name));
    for (const std::string& value : parameter.values) {
      const auto integer = parse_integer(value);
      if (integer && std::to_string(*integer) == value) integers.push_back(*integer);
    }
    if (integers.size() < parameter.values.size()) integers.clear();
    types_.push_back(!integers.empty()                ? Symbol::Type::kNumber
                     : are_booleans(parameter.values) ? Symbol::Type::kBoolean
                                                      : Symbol::Type::kText);
  }
  require_distinct(sorted_names_, "parameters");
}

const char* ModelWriter::format() const {
  return notation_ == Notation::kActs ? "ACTS" : notation_ == Notation::kJson ? "JSON" : "CTWedge";
}

std::optional<std::int64_t> ModelWriter::range_of(Column column) const {
  const std::vector<std::int64_t>& integers = integers_[column];
  if (integers.size() < 3 || integers[1] < integers[0]) return std::nullopt;
  const auto step_to = [&](std::size_t at) {
    return apply(Expression::Kind::kSubtract, integers[at], integers[at - 1]);
  };
  for (std::size_t at = 2; at < integers.size(); ++at) {
    if (step_to(at) != step_to(1)) return std::nullopt;
  }
  return step_to(1);
}

bool ModelWriter::is_identifier(std::string_view text) const {
  const auto is_letter = [&](char c) {
    return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') ||
           (notation_ != Notation::kCtwedge && (c & 0x80) != 0);
  };
  const bool is_keyword =
      notation_ == Notation::kActs ? is_boolean(text) : std::ranges::count(kKeywords, text) > 0;
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_letter) &&
         !is_keyword;
}

std::string ModelWriter::name(Column column) const {
  const std::string& text = model_.column_name(column);
  if (is_identifier(text)) return text;
  if (notation_ == Notation::kJson) return enclosed(text, '[', ']');
  refuse_to_write(format(), fmt::format("the name {}, which is not an identifier", excerpt(text)));
}

std::string ModelWriter::literal(Cell cell) const {
  if (!integers_[cell.column].empty()) return std::to_string(integers_[cell.column][cell.value]);
  const std::string& text = model_.parameters[cell.column].values[cell.value];
  if (types_[cell.column] == Symbol::Type::kBoolean) return ascii_lowercase(text);
  if (notation_ == Notation::kActs) {
    if (text.find('"') != std::string::npos) {
      refuse_to_write(format(), fmt::format("a constraint on the value {}", excerpt(text)));
    }
    return fmt::format("\"{}\"", text);
  }
  if (notation_ == Notation::kJson) return enclosed(text, '\'', '\'');
  const bool is_name = std::ranges::binary_search(sorted_names_, std::string_view(text));
  return is_identifier(text) && !is_name ? text : enclosed(text, '"', '"');
}

std::string ModelWriter::text_of(const Condition& condition) { return phrase(condition).text; }

std::string ModelWriter::operand(const Condition& condition) {
  Phrase inner = phrase(condition);
  return inner.is_compound ? fmt::format("({})", inner.text) : std::move(inner.text);
}

ModelWriter::Phrase ModelWriter::counted(Phrase phrase) {
  spent_ += std::ssize(phrase.text);
  if (spent_ > kMaxEffort) refuse_to_write(format(), "these constraints at a reasonable length");
  return phrase;
}

ModelWriter::Phrase ModelWriter::phrase(const Condition& condition) {
  const std::vector<Condition>& operands = condition.operands;
  if (is_set(condition)) return counted(set(condition.cell.column, values_of(condition), false));
  if (condition.kind == Kind::kCompare) return counted(comparison(condition));
  if (condition.kind == Kind::kNot) {
    const Condition& inner = operands.front();
    if (is_set(inner)) return counted(set(inner.cell.column, values_of(inner), true));
    return counted({.text = fmt::format("!({})", text_of(inner))});
  }
  if (operands.empty()) return {.text = condition.kind == Kind::kAll ? "true" : "false"};
  if (operands.size() == 1) return phrase(operands.front());

  const bool implies =
      condition.kind == Kind::kAny && operands.size() == 2 && operands.front().kind == Kind::kNot;
  std::vector<std::string> texts;
  texts.reserve(operands.size());
  for (const Condition& each : operands) {
    texts.push_back(operand(implies && texts.empty() ? each.operands.front() : each));
  }
  const char* sign = implies                        ? " => "
                     : condition.kind == Kind::kIff ? " <=> "
                     : condition.kind == Kind::kAll ? " && "
                                                    : " || ";
  return counted({.text = condition.kind == Kind::kIff && notation_ == Notation::kActs
                              ? fmt::format("({0} => {1}) && ({1} => {0})", texts[0], texts[1])
                              : fmt::to_string(fmt::join(texts, sign)),
                  .is_compound = true});
}

/// "n <= 4" or "n >= 4", if that is what the set is.
std::optional<std::string> ModelWriter::bound(Column column, const std::vector<bool>& in) const {
  std::array<std::vector<std::int64_t>, 2> sides;
  for (std::size_t value = 0; value < integers_[column].size(); ++value) {
    sides.at(in[value] ? 1 : 0).push_back(integers_[column][value]);
  }
  if (sides[0].empty() || sides[1].empty()) return std::nullopt;
  const auto [outside_least, outside_most] = std::ranges::minmax(sides[0]);
  const auto [least, most] = std::ranges::minmax(sides[1]);
  if (most < outside_least) return fmt::format("{} <= {}", name(column), most);
  if (least > outside_most) return fmt::format("{} >= {}", name(column), least);
  return std::nullopt;
}

ModelWriter::Phrase ModelWriter::set(Column column, const std::vector<Value>& values,
                                     bool negated) {
  if (values.empty()) return {.text = negated ? "true" : "false"};
  if (values.size() > 1) {
    std::vector<bool> in(model_.value_count(column), negated);
    for (const Value value : values) in[value] = !negated;
    spent_ += std::ssize(in);
    if (auto text = bound(column, in)) return {.text = std::move(*text)};
  }
  const bool as_list = notation_ == Notation::kJson && values.size() > 1;
  const std::string start = as_list ? "" : name(column) + (negated ? " != " : " = ");
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const Value value : values) texts.push_back(start + literal({column, value}));
  if (as_list) {
    return {.text = fmt::format("{} {}in {{{}}}", name(column), negated ? "not " : "",
                                fmt::join(texts, ", "))};
  }
  return {.text = fmt::to_string(fmt::join(texts, negated ? " && " : " || ")),
          .is_compound = texts.size() > 1};
}

bool ModelWriter::has_own_numbers(const Expression& expression) const {
  if (expression.kind == Expression::Kind::kColumn) {
    return expression.numbers == integers_[expression.column];
  }
  return std::ranges::all_of(expression.operands,
                             [&](const Expression& operand) { return has_own_numbers(operand); });
}

/// Whether it asks only if two parameters of text have the same value.
bool ModelWriter::compares_text(const Condition& comparison) const {
  if (comparison.relation != Relation::kEqual && comparison.relation != Relation::kNotEqual) {
    return false;
  }
  std::map<std::string_view, std::int64_t> number_of;
  std::map<std::int64_t, std::string_view> text_for;
  for (const Expression& side : comparison.sides) {
    if (side.kind != Expression::Kind::kColumn || types_[side.column] != Symbol::Type::kText) {
      return false;
    }
    const std::vector<std::string>& values = model_.parameters[side.column].values;
    const auto is_number = [](const std::string& value) { return parse_number(value).has_value(); };
    const int exempt = model_.parameters[side.column].applies ? 1 : 0;
    if (std::ranges::count_if(values, is_number) + exempt >= std::ssize(values)) return false;
    for (std::size_t value = 0; value < values.size(); ++value) {
      const std::int64_t number = side.numbers[value];
      if (number_of.emplace(values[value], number).first->second != number) return false;
      if (text_for.emplace(number, values[value]).first->second != values[value]) return false;
    }
  }
  // CTWedge would take a name for the value that is spelt the same.
  return std::ranges::none_of(comparison.sides, [&](const Expression& side) {
    return number_of.contains(model_.column_name(side.column));
  });
}

std::string ModelWriter::arithmetic_text(const Expression& expression, bool nested) const {
  if (expression.kind == Expression::Kind::kColumn) return name(expression.column);
  if (expression.kind == Expression::Kind::kConstant) return std::to_string(expression.numbers[0]);
  const int place = static_cast<int>(expression.kind) - static_cast<int>(Expression::Kind::kAdd);
  const std::string text =
      fmt::format("{} {} {}", arithmetic_text(expression.operands.front(), true), "+-*/%"[place],
                  arithmetic_text(expression.operands.back(), true));
  return nested ? fmt::format("({})", text) : text;
}

ModelWriter::Phrase ModelWriter::comparison(const Condition& condition) {
  const Expression& left = condition.sides.front();
  const Expression& right = condition.sides.back();
  if ((has_own_numbers(left) && has_own_numbers(right)) || compares_text(condition)) {
    return {.text = fmt::format("{} {} {}", arithmetic_text(left, false),
                                kRelationSigns.at(static_cast<std::size_t>(condition.relation)),
                                arithmetic_text(right, false))};
  }
  // The numbers are not the values themselves, so one column at a time goes through its values.
  const std::vector<Column> columns = columns_of(condition);
  const Column column = columns.front();
  std::vector<Condition> ways;
  std::vector<Value> row(columns.size() == 1 ? column + 1 : 0), fitting;
  for (Value value = 0; value < model_.value_count(column); ++value) {
    if (columns.size() == 1) {
      row.back() = value;
      if (holds(condition, row)) fitting.push_back(value);
      continue;
    }
    for (const Column each : columns) spent_ += 8 * std::int64_t{model_.value_count(each)};
    counted({});
    Condition rest = condition;
    for (Expression& side : rest.sides) substitute(side, {.column = column, .value = value});
    ways.push_back(is(column, value) && std::move(rest));
  }
  return columns.size() == 1 ? set(column, fitting, false) : phrase(any_of(std::move(ways)));
}

}  // namespace tway::formats
