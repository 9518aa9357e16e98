// A model says which rows are valid and which tuples they must cover. It is plain data: every
// reader, and every program that builds one by hand, arrives at this one form.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tway/array.hpp"
#include "tway/condition.hpp"
#include "tway/error.hpp"

namespace tway {

struct Parameter {
  std::string name;
  std::vector<std::string> values;
};

/// A condition that every row must meet.
struct Constraint {
  Condition condition;
  Location location{};
};

/// A constraint written as code. `accepts` gets the values of `columns`, in that order. It must be
/// pure, and is never called from two threads at once. What it throws reaches the caller.
struct Predicate {
  std::vector<Column> columns;
  std::function<bool(Row)> accepts;
  /// If set, some values may be `kUnset`, and a refusal must hold however they are filled in.
  /// One refusal then rules out many rows, which wide predicates need in order to be quick.
  bool takes_partial_rows = false;
  std::string name{};
};

/// A column that follows from the others and is not part of the output. Its value is the position
/// of the first case that holds, or `cases.size()` if none does. Hidden columns are numbered after
/// the parameters, and their cases may use parameters and earlier hidden columns.
struct HiddenColumn {
  std::string name;
  std::vector<Condition> cases;
};

/// "Any `strength` of these columns."
struct Factor {
  std::vector<Column> columns;
  int strength = 1;
};

/// Asks for every valid tuple made of one choice of columns from each factor, unless it holds an
/// unwanted value. The factors of a term share no column.
struct Term {
  std::vector<Factor> factors;
  std::vector<Cell> unwanted{};
};

struct Model {
  std::vector<Parameter> parameters{};
  std::vector<HiddenColumn> hidden{};
  std::vector<Constraint> constraints{};
  std::vector<Predicate> predicates{};

  /// The goal is every valid tuple of `strength` parameters, and all that `terms` ask for; a tuple
  /// asked for twice counts once. Unset means 2 (1 for a lone parameter); 0 leaves only the terms.
  std::optional<int> strength{};
  std::vector<Term> terms{};

  /// Rows that start the result, in this order. Their `kUnset` cells are the generator's to fill.
  Array required{};

  /// Parameters and hidden columns together.
  [[nodiscard]] Column column_count() const;
  [[nodiscard]] Value value_count(Column column) const;
  [[nodiscard]] const std::string& column_name(Column column) const;
};

/// Input past these is refused at once.
namespace limits {
inline constexpr Column kColumns = 100'000;
inline constexpr std::int64_t kValues = 2'000'000;  ///< in all columns together
inline constexpr int kConditionDepth = 1'000;
}  // namespace limits

/// Parameters p1, p2, … with these numbers of values, each value named by its position.
Model model_of_sizes(const std::vector<Value>& sizes);

/// Throws `Error` unless the model is well formed. It does not look for a valid row.
void validate(const Model& model);

/// Throws `Error` unless the rows have the model's width, and each cell is a value or `kUnset`.
void validate(const Model& model, const Array& rows);

/// The whole goal of a well-formed model: the term for its strength, then its other terms.
std::vector<Term> goal_of(const Model& model);

/// A complete row followed by the values of its hidden columns.
std::vector<Value> with_hidden_columns(const Model& model, Row row);

/// The first constraint or predicate that a complete row breaks, in words, if any does.
std::optional<std::string> broken_constraint(const Model& model, Row row);

}  // namespace tway
