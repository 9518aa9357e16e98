// Statements about a row. Every model format, and the API, arrives at this one expression tree.
// It speaks of columns and values by position; readers resolve names and types beforehand.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tway/array.hpp"

namespace tway {

/// A value of a column.
struct Cell {
  Column column = 0;
  Value value = 0;
  auto operator<=>(const Cell&) const = default;
};

/// A 64-bit integer that depends on a row. Build one with `constant`, `number_in` and `+ - * / %`.
/// Division truncates, and a remainder has the sign of the dividend. An expression that divides by
/// zero or overflows has no value, and every comparison with it is false, `kNotEqual` included.
struct Expression {
  enum class Kind : std::uint8_t {
    kConstant,
    kColumn,
    kAdd,
    kSubtract,
    kMultiply,
    kDivide,
    kRemainder,
  };
  Kind kind = Kind::kConstant;
  Column column = 0;                    ///< for kColumn
  std::vector<std::int64_t> numbers{};  ///< one for kConstant; one for each value for kColumn
  std::vector<Expression> operands{};   ///< two for an operator
};

Expression constant(std::int64_t number);
/// The number that stands for the column's value. Give ranks to compare text or decimals.
Expression number_in(Column column, std::vector<std::int64_t> numbers);
Expression arithmetic(Expression::Kind kind, Expression left, Expression right);
Expression operator+(Expression left, Expression right);
Expression operator-(Expression left, Expression right);
Expression operator*(Expression left, Expression right);
Expression operator/(Expression left, Expression right);
Expression operator%(Expression left, Expression right);

enum class Relation : std::uint8_t {
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
};

/// A statement about a row. Build one with the functions and operators below.
struct Condition {
  enum class Kind : std::uint8_t { kIs, kNot, kAll, kAny, kIn, kIff, kCompare };
  Kind kind = Kind::kAll;
  Relation relation = Relation::kEqual;  ///< for kCompare
  Cell cell{};                           ///< for kIs; kIn uses the column alone
  /// One for kNot and two for kIff. With none, kAll is true and kAny false.
  std::vector<Condition> operands{};
  std::vector<Value> values{};      ///< for kIn, in rising order
  std::vector<Expression> sides{};  ///< two for kCompare
};

Condition is(Column column, Value value);
/// The column has one of these values, which may come in any order.
Condition is_in(Column column, std::vector<Value> values);
Condition compare(Expression left, Relation relation, Expression right);
Condition all_of(std::vector<Condition> operands);
Condition any_of(std::vector<Condition> operands);
Condition implies(Condition premise, Condition conclusion);
/// Both hold, or neither.
Condition iff(Condition left, Condition right);
Condition operator!(Condition operand);
Condition operator&&(Condition left, Condition right);
Condition operator||(Condition left, Condition right);

/// The result of an operator; nothing after a division by zero or an overflow.
std::optional<std::int64_t> apply(Expression::Kind kind, std::int64_t left, std::int64_t right);
bool related(std::int64_t left, Relation relation, std::int64_t right);

/// For these two, the row must have a value in every column that is mentioned.
std::optional<std::int64_t> evaluate(const Expression& expression, Row row);
bool holds(const Condition& condition, Row row);

/// The columns that are mentioned, each once and in rising order.
std::vector<Column> columns_of(const Condition& condition);
std::vector<Column> columns_of(const Expression& expression);

}  // namespace tway
