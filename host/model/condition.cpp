#include <algorithm>
#include <utility>

#include "tway/model.hpp"

namespace tway {
namespace {

// Extends a chain of the same operator in place, so that a long chain stays one level deep.
Condition join(Condition::Kind kind, Condition left, Condition right) {
  Condition joined{.kind = kind};
  if (left.kind == kind) {
    joined = std::move(left);
  } else {
    joined.operands.push_back(std::move(left));
  }
  joined.operands.push_back(std::move(right));
  return joined;
}

}  // namespace

Condition is(Column column, Value value) {
  return {.kind = Condition::Kind::kIs, .cell = {.column = column, .value = value}};
}

Condition all_of(std::vector<Condition> operands) {
  return {.kind = Condition::Kind::kAll, .operands = std::move(operands)};
}

Condition any_of(std::vector<Condition> operands) {
  return {.kind = Condition::Kind::kAny, .operands = std::move(operands)};
}

Condition implies(Condition premise, Condition conclusion) {
  return !std::move(premise) || std::move(conclusion);
}

Condition operator!(Condition operand) {
  Condition negation{.kind = Condition::Kind::kNot};
  negation.operands.push_back(std::move(operand));
  return negation;
}

Condition operator&&(Condition left, Condition right) {
  return join(Condition::Kind::kAll, std::move(left), std::move(right));
}

Condition operator||(Condition left, Condition right) {
  return join(Condition::Kind::kAny, std::move(left), std::move(right));
}

bool holds(const Condition& condition, Row row) {
  const auto operand_holds = [&](const Condition& operand) { return holds(operand, row); };
  switch (condition.kind) {
    case Condition::Kind::kIs:
      return row[condition.cell.column] == condition.cell.value;
    case Condition::Kind::kNot:
      return !operand_holds(condition.operands.front());
    case Condition::Kind::kAll:
      return std::ranges::all_of(condition.operands, operand_holds);
    case Condition::Kind::kAny:
      return std::ranges::any_of(condition.operands, operand_holds);
  }
  return false;
}

}  // namespace tway
