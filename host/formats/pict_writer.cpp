// PICT's language has no quoting, so the writer reads its own lines back, and refuses what would
// come back changed. It uses our extensions only where PICT's own language has no way.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <ostream>
#include <set>

#include "formats/model_writer.hpp"
#include "formats/pict.hpp"
#include "formats/spelling.hpp"

namespace tway {
namespace formats {
namespace {

using Kind = Condition::Kind;

// A comparison is spelt out value by value if all but one of its columns have this few settings.
constexpr double kMostCases = 300;
constexpr double kMostCasesWithNoOtherWay = 100'000;
// An equivalence repeats its operands, so nested ones double in length.
constexpr std::size_t kLongestCondition = std::size_t{1} << 26;

[[noreturn]] void refuse(const std::string& what, const Location& location = {}) {
  refuse_to_write("PICT",
                  location.line == 0 ? what : fmt::format("{}, at {}", what, to_string(location)));
}

std::string enclosed(std::string_view text, char open, char close) {
  std::string result(1, open);
  for (const char c : text) {
    if (c == '\\' || c == close) result += '\\';
    result += c;
  }
  return result + close;
}

std::string parameter_line(const Parameter& parameter, std::optional<int> order) {
  std::string line = parameter.name + (order ? fmt::format(" @ {}:", *order) : ":");
  for (Value value = 0; value < std::ssize(parameter.values); ++value) {
    const ValueTraits& traits = parameter.traits_of(value);
    const std::string& name = parameter.values[value];
    line += fmt::format("{} {}{}", value == 0 ? "" : ",", traits.negative ? "~" : "", name);
    for (const std::string& alias : traits.aliases) line += " | " + alias;
    // A weight of 1 shields a name that ends like one.
    const std::string& last = traits.aliases.empty() ? name : traits.aliases.back();
    const bool needs_shield = last.ends_with(')') || last.ends_with('>');
    if (traits.weight != 1 || needs_shield) line += fmt::format(" ({})", traits.weight);
  }
  return line + '\n';
}

bool reads_back(const std::string& line, const Parameter& parameter) {
  try {
    const Model model = parse_pict({.bytes = line}).model;
    const Parameter& read = model.parameters.front();
    if (model.parameters.size() != 1 || read.name != parameter.name ||
        read.values != parameter.values || read.is_result != parameter.is_result) {
      return false;
    }
    for (Value value = 0; value < std::ssize(read.values); ++value) {
      ValueTraits traits = parameter.traits_of(value);
      traits.base = false;
      if (read.traits_of(value) != traits) return false;
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

class PictWriter {
 public:
  explicit PictWriter(const Model& model) : model_(model), symbols_(model.parameters.size()) {
    std::ranges::transform(model.parameters, symbols_.begin(), pict_symbol);
  }

  std::string text() {
    std::string text = parameters() + sub_models();
    std::string rules;
    for (Column column = 0; column < std::ssize(model_.parameters); ++column) {
      const Parameter& parameter = model_.parameters[column];
      if (!parameter.applies) continue;
      location_ = parameter.applies->location;
      rules += fmt::format("{} APPLIES IF {} ELSE {};\n", name(column),
                           condition(parameter.applies->when),
                           enclosed(parameter.values[parameter.applies->absent], '"', '"'));
    }
    for (const Constraint& constraint : model_.constraints) {
      location_ = constraint.location;
      rules += statement(constraint.condition) + ";\n";
    }
    return rules.empty() ? text : text + '\n' + rules;
  }

 private:
  // The strength belongs on PICT's command line, so in a model it becomes each parameter's order.
  [[nodiscard]] std::string parameters() const {
    const bool usual = strength_of(model_) == std::min(2, max_strength(model_));
    if (!usual && !model_.sub_models.empty()) refuse("a strength beside sub-models; use /o for it");
    std::set<std::string> names;
    std::string text;
    for (const Parameter& parameter : model_.parameters) {
      const std::string line =
          parameter_line(parameter, parameter.order || usual ? parameter.order : model_.strength);
      if (!reads_back(line, parameter)) {
        refuse(fmt::format(
            "the name or a value of {}, which has a meaning of its own there; note "
            "commas, colons, vertical bars, blanks at the ends, and a first ~, $, # or [",
            excerpt(parameter.name)));
      }
      if (!names.insert(pict_key(parameter.name, {})).second) {
        refuse(fmt::format("two parameters named {}, in any letter case", excerpt(parameter.name)));
      }
      text += line;
    }
    return text;
  }

  [[nodiscard]] std::string sub_models() const {
    std::string text = model_.sub_models.empty() ? "" : "\n";
    for (const SubModel& group : model_.sub_models) {
      std::vector<std::string_view> names;
      for (const Column column : group.columns) {
        if (names.emplace_back(model_.column_name(column)).find_first_of(",}") !=
            std::string::npos) {
          refuse(fmt::format("the name {} in a sub-model", excerpt(names.back())));
        }
      }
      text += fmt::format("{{ {} }}{}\n", fmt::join(names, ", "),
                          group.strength ? fmt::format(" @ {}", *group.strength) : "");
    }
    return text;
  }

  [[nodiscard]] std::string name(Column column) const {
    return enclosed(model_.column_name(column), '[', ']');
  }

  [[nodiscard]] std::string literal(Column column, Value value) const {
    const Symbol& symbol = symbols_[column];
    if (symbol.type == Symbol::Type::kText) return enclosed(symbol.values[value], '"', '"');
    if (const auto integer = parse_integer(symbol.values[value])) return std::to_string(*integer);
    return fmt::format("{}", *parse_number(symbol.values[value]));
  }

  std::string statement(const Condition& whole) {
    const auto& operands = whole.operands;
    if (whole.kind == Kind::kAny && operands.size() == 2 && operands[0].kind == Kind::kNot) {
      return fmt::format("IF {} THEN {}", condition(operands[0].operands[0]),
                         condition(operands[1]));
    }
    // PICT takes a first constraint that starts with NOT for a parameter.
    const std::string text = condition(whole);
    return text.starts_with('[') || text.starts_with('(') ? text : '(' + text + ')';
  }

  std::string operand(const Condition& inner) {
    const bool is_compound = inner.operands.size() > 1 || inner.kind == Kind::kCompare;
    return is_compound ? '(' + condition(inner) + ')' : condition(inner);
  }

  std::string condition(const Condition& whole) {
    std::string text = spell(whole);
    if (text.size() > kLongestCondition) refuse("a constraint this long", location_);
    return text;
  }

  std::string spell(const Condition& whole) {
    const auto& operands = whole.operands;
    switch (whole.kind) {
      case Kind::kIs:
        return set(whole.cell.column, {whole.cell.value}, true);
      case Kind::kIn:
        return set(whole.cell.column, whole.values, true);
      case Kind::kNot:
        if (operands[0].kind == Kind::kIs)
          return set(operands[0].cell.column, {operands[0].cell.value}, false);
        if (operands[0].kind == Kind::kIn)
          return set(operands[0].cell.column, operands[0].values, false);
        return "NOT " + operand(operands[0]);
      case Kind::kIff:
        return fmt::format("({0} AND {1}) OR (NOT {0} AND NOT {1})", operand(operands[0]),
                           operand(operands[1]));
      case Kind::kCompare:
        return comparison(whole);
      case Kind::kAll:
      case Kind::kAny:
        break;
    }
    if (operands.empty()) return always(whole.kind == Kind::kAll);
    std::vector<std::string> parts(operands.size());
    std::ranges::transform(operands, parts.begin(),
                           [&](const Condition& inner) { return operand(inner); });
    return fmt::format("{}", fmt::join(parts, whole.kind == Kind::kAll ? " AND " : " OR "));
  }

  [[nodiscard]] std::string always(bool truth) const {
    return fmt::format("({0} = {1} {2} {0} <> {1})", name(0), literal(0, 0), truth ? "OR" : "AND");
  }

  // Values such as "a" and "A", or 1 and 1.0, are equal in PICT, so a set must have all or none.
  void check_separable(Column column, const std::vector<Value>& values) const {
    const std::optional<Value> absent = absent_among_numbers(model_.parameters[column]);
    std::map<std::string, bool> is_member;
    for (Value value = 0; value < model_.value_count(column); ++value) {
      if (value == absent) continue;
      const bool member = std::ranges::binary_search(values, value);
      const std::string key = pict_key(literal(column, value), {});
      if (is_member.emplace(key == "-0" ? "0" : key, member).first->second == member &&
          !(member && key.ends_with("NAN"))) {
        continue;
      }
      refuse(fmt::format("a constraint that singles out the value {} of {}",
                         excerpt(symbols_[column].values[value]), excerpt(symbols_[column].name)),
             location_);
    }
  }

  [[nodiscard]] std::string set(Column column, std::vector<Value> values, bool inside) const {
    if (values.empty()) return always(!inside);
    check_separable(column, values);
    const char* const equal = inside ? "=" : "<>";
    const std::optional<Value> absent = absent_among_numbers(model_.parameters[column]);
    if (absent && std::erase(values, *absent) > 0) {
      std::string test = fmt::format("{} {} {}", name(column), equal,
                                     enclosed(model_.parameters[column].values[*absent], '"', '"'));
      if (values.empty()) return test;
      return fmt::format("({} {} {})", test, inside ? "OR" : "AND", set(column, values, inside));
    }
    std::vector<std::string> literals(values.size());
    std::ranges::transform(values, literals.begin(),
                           [&](Value value) { return literal(column, value); });
    if (values.size() == 1) return fmt::format("{} {} {}", name(column), equal, literals[0]);
    return fmt::format("{} {}IN {{{}}}", name(column), inside ? "" : "NOT ",
                       fmt::join(literals, ", "));
  }

  /// Nothing unless each column stands for its own values, read as integers.
  [[nodiscard]] std::optional<std::string> formula(const Expression& expression) const {
    using enum Expression::Kind;
    if (expression.kind == kConstant) return std::to_string(expression.numbers[0]);
    if (expression.kind == kColumn) {
      const bool is_literal = std::ranges::equal(model_.parameters[expression.column].values,
                                                 expression.numbers, {}, parse_integer);
      return is_literal ? std::optional(name(expression.column)) : std::nullopt;
    }
    const auto left = formula(expression.operands[0]);
    const auto right = formula(expression.operands[1]);
    if (!left || !right) return std::nullopt;
    const auto place = static_cast<int>(expression.kind) - static_cast<int>(kAdd);
    return fmt::format("({} {} {})", *left, std::string_view("+-*/%")[place], *right);
  }

  std::string comparison(const Condition& whole) {
    constexpr std::array kSigns = {"=", "<>", "<", "<=", ">", ">="};
    std::vector<Column> columns = columns_of(whole);
    std::vector<Value> row(model_.parameters.size());
    if (columns.empty()) return always(holds(whole, row));
    std::ranges::stable_sort(columns, {},
                             [&](Column column) { return model_.value_count(column); });
    double cases = 1;
    for (const Column column : std::span(columns).first(columns.size() - 1)) {
      cases *= model_.value_count(column);
    }
    const auto left = formula(whole.sides[0]);
    const auto right = formula(whole.sides[1]);
    const bool is_native =
        columns.size() == 2 && whole.sides[0].operands.empty() && whole.sides[1].operands.empty();
    if (left && right && (is_native || cases > kMostCases)) {
      return fmt::format("{} {} {}", *left, kSigns[static_cast<int>(whole.relation)], *right);
    }
    if (cases > kMostCasesWithNoOtherWay) refuse("a comparison of so many values", location_);
    return condition(by_cases(whole, columns, row).value_or(any_of({})));
  }

  /// The same comparison as sets of values, or nothing if it cannot hold.
  std::optional<Condition> by_cases(const Condition& whole, std::span<const Column> columns,
                                    std::vector<Value>& row) const {
    const Column column = columns.front();
    std::vector<Value> values;
    std::vector<Condition> cases;
    for (row[column] = 0; row[column] < model_.value_count(column); ++row[column]) {
      if (columns.size() == 1) {
        if (holds(whole, row)) values.push_back(row[column]);
      } else if (auto rest = by_cases(whole, columns.subspan(1), row)) {
        cases.push_back(is(column, row[column]) && std::move(*rest));
      }
    }
    if (!values.empty()) return is_in(column, std::move(values));
    return cases.empty() ? std::nullopt : std::optional(any_of(std::move(cases)));
  }

  const Model& model_;
  std::vector<Symbol> symbols_;
  Location location_;  // of the rule being written
};

}  // namespace
}  // namespace formats

void write_pict(std::ostream& out, const Model& model) {
  using enum formats::Feature;
  validate(model);
  formats::require_only(model, "PICT",
                        {kAliases, kWeights, kNegativeValues, kBaseValues, kOrders, kResults,
                         kConditionalParameters, kSubModels});
  out << formats::PictWriter(model).text();
}

}  // namespace tway
