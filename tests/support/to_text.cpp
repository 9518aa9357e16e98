#include "tests/support/to_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <vector>

namespace tway::testing {
namespace {

std::string cell_text(Cell cell) { return fmt::format("c{}={}", cell.column, cell.value); }

std::string expression_text(const Expression& expression) {
  if (expression.kind == Expression::Kind::kConstant) return fmt::to_string(expression.numbers[0]);
  if (expression.kind == Expression::Kind::kColumn) {
    return fmt::format("{}[c{}]", expression.numbers, expression.column);
  }
  return fmt::format("({} {} {})", expression_text(expression.operands.front()),
                     "  +-*/%"[static_cast<int>(expression.kind)],
                     expression_text(expression.operands.back()));
}

std::string condition_text(const Condition& condition);

std::string list_text(const std::vector<Condition>& conditions) {
  std::vector<std::string> texts;
  texts.reserve(conditions.size());
  for (const Condition& condition : conditions) texts.push_back(condition_text(condition));
  return fmt::format("({})", fmt::join(texts, ", "));
}

std::string condition_text(const Condition& condition) {
  switch (condition.kind) {
    case Condition::Kind::kIs:
      return cell_text(condition.cell);
    case Condition::Kind::kNot:
      return "not" + list_text(condition.operands);
    case Condition::Kind::kAll:
      return "all" + list_text(condition.operands);
    case Condition::Kind::kAny:
      return "any" + list_text(condition.operands);
    case Condition::Kind::kIn:
      return fmt::format("c{} in {}", condition.cell.column, condition.values);
    case Condition::Kind::kIff:
      return "iff" + list_text(condition.operands);
    case Condition::Kind::kCompare: {
      constexpr std::array kSigns = {"==", "!=", "<", "<=", ">", ">="};
      return fmt::format("{} {} {}", expression_text(condition.sides.front()),
                         kSigns.at(static_cast<std::size_t>(condition.relation)),
                         expression_text(condition.sides.back()));
    }
  }
  return "?";
}

std::string term_text(const Term& term) {
  std::string text = "term:";
  for (const Factor& factor : term.factors) {
    text += fmt::format(" {} of {}", factor.strength, factor.columns);
  }
  if (!term.unwanted.empty()) text += " without";
  for (const Cell cell : term.unwanted) text += " " + cell_text(cell);
  return text;
}

}  // namespace

std::string to_text(const Model& model) {
  std::string text = "sizes:";
  for (const Parameter& parameter : model.parameters) {
    text += fmt::format(" {}", parameter.values.size());
  }
  text += '\n';
  auto column = model.parameters.size();
  for (const HiddenColumn& hidden : model.hidden) {
    text += fmt::format("hidden c{}: first of {}\n", column++, list_text(hidden.cases));
  }
  for (const Constraint& constraint : model.constraints) {
    text += fmt::format("constraint: {}\n", condition_text(constraint.condition));
  }
  for (const Predicate& predicate : model.predicates) {
    text += fmt::format("predicate on {}{}: {}\n", predicate.columns,
                        predicate.takes_partial_rows ? ", partial rows too" : "", predicate.name);
  }
  for (const Term& term : goal_of(model)) text += term_text(term) + '\n';
  if (!model.required.empty()) text += "required:\n" + to_text(model.required);
  return text;
}

std::string to_text(const Array& rows) {
  std::string text;
  for (const Row row : rows) {
    for (const Value value : row) text += value == kUnset ? " *" : fmt::format(" {}", value);
    text += '\n';
  }
  return text;
}

}  // namespace tway::testing
