#include "tway/condition.hpp"

#include <algorithm>
#include <limits>
#include <utility>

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

void add_columns(const Expression& expression, std::vector<Column>& columns) {
  if (expression.kind == Expression::Kind::kColumn) columns.push_back(expression.column);
  for (const Expression& operand : expression.operands) add_columns(operand, columns);
}

void add_columns(const Condition& condition, std::vector<Column>& columns) {
  if (condition.kind == Condition::Kind::kIs || condition.kind == Condition::Kind::kIn) {
    columns.push_back(condition.cell.column);
  }
  for (const Expression& side : condition.sides) add_columns(side, columns);
  for (const Condition& operand : condition.operands) add_columns(operand, columns);
}

std::vector<std::int32_t> sorted_set(std::vector<std::int32_t> members) {
  std::ranges::sort(members);
  members.erase(std::ranges::unique(members).begin(), members.end());
  return members;
}

template <class Tree>
std::vector<Column> distinct_columns(const Tree& tree) {
  std::vector<Column> columns;
  add_columns(tree, columns);
  return sorted_set(std::move(columns));
}

}  // namespace

Expression constant(std::int64_t number) { return {.numbers = {number}}; }

Expression number_in(Column column, std::vector<std::int64_t> numbers) {
  return {.kind = Expression::Kind::kColumn, .column = column, .numbers = std::move(numbers)};
}

Expression arithmetic(Expression::Kind kind, Expression left, Expression right) {
  Expression result{.kind = kind};
  result.operands.push_back(std::move(left));
  result.operands.push_back(std::move(right));
  return result;
}

Expression operator+(Expression left, Expression right) {
  return arithmetic(Expression::Kind::kAdd, std::move(left), std::move(right));
}

Expression operator-(Expression left, Expression right) {
  return arithmetic(Expression::Kind::kSubtract, std::move(left), std::move(right));
}

Expression operator*(Expression left, Expression right) {
  return arithmetic(Expression::Kind::kMultiply, std::move(left), std::move(right));
}

Expression operator/(Expression left, Expression right) {
  return arithmetic(Expression::Kind::kDivide, std::move(left), std::move(right));
}

Expression operator%(Expression left, Expression right) {
  return arithmetic(Expression::Kind::kRemainder, std::move(left), std::move(right));
}

Condition is(Column column, Value value) {
  return {.kind = Condition::Kind::kIs, .cell = {.column = column, .value = value}};
}

Condition is_in(Column column, std::vector<Value> values) {
  values = sorted_set(std::move(values));
  if (values.size() == 1) return is(column, values.front());
  return {.kind = Condition::Kind::kIn, .cell = {.column = column}, .values = std::move(values)};
}

Condition compare(Expression left, Relation relation, Expression right) {
  Condition comparison{.kind = Condition::Kind::kCompare, .relation = relation};
  comparison.sides.push_back(std::move(left));
  comparison.sides.push_back(std::move(right));
  return comparison;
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

Condition iff(Condition left, Condition right) {
  Condition both{.kind = Condition::Kind::kIff};
  both.operands.push_back(std::move(left));
  both.operands.push_back(std::move(right));
  return both;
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

std::optional<std::int64_t> apply(Expression::Kind kind, std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  bool undefined = false;
  if (kind == Expression::Kind::kAdd) {
    undefined = __builtin_add_overflow(left, right, &result);
  } else if (kind == Expression::Kind::kSubtract) {
    undefined = __builtin_sub_overflow(left, right, &result);
  } else if (kind == Expression::Kind::kMultiply) {
    undefined = __builtin_mul_overflow(left, right, &result);
  } else if (right == -1 && left == std::numeric_limits<std::int64_t>::min()) {
    undefined = kind == Expression::Kind::kDivide;
  } else if (right == 0) {
    undefined = true;
  } else {
    result = kind == Expression::Kind::kDivide ? left / right : left % right;
  }
  return undefined ? std::nullopt : std::optional(result);
}

bool related(std::int64_t left, Relation relation, std::int64_t right) {
  switch (relation) {
    case Relation::kEqual:
      return left == right;
    case Relation::kNotEqual:
      return left != right;
    case Relation::kLess:
      return left < right;
    case Relation::kLessOrEqual:
      return left <= right;
    case Relation::kGreater:
      return left > right;
    case Relation::kGreaterOrEqual:
      return left >= right;
  }
  return false;
}

std::optional<std::int64_t> evaluate(const Expression& expression, Row row) {
  if (expression.kind == Expression::Kind::kConstant) return expression.numbers.front();
  if (expression.kind == Expression::Kind::kColumn) {
    return expression.numbers[row[expression.column]];
  }
  const auto left = evaluate(expression.operands.front(), row);
  const auto right = evaluate(expression.operands.back(), row);
  return left && right ? apply(expression.kind, *left, *right) : std::nullopt;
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
    case Condition::Kind::kIn:
      return std::ranges::binary_search(condition.values, row[condition.cell.column]);
    case Condition::Kind::kIff:
      return operand_holds(condition.operands.front()) == operand_holds(condition.operands.back());
    case Condition::Kind::kCompare: {
      const auto left = evaluate(condition.sides.front(), row);
      const auto right = evaluate(condition.sides.back(), row);
      return left && right && related(*left, condition.relation, *right);
    }
  }
  return false;
}

std::vector<Column> columns_of(const Condition& condition) { return distinct_columns(condition); }

std::vector<Column> columns_of(const Expression& expression) {
  return distinct_columns(expression);
}

}  // namespace tway
