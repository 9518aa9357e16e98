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

/// What a value may have besides its name.
struct ValueTraits {
  /// Other names. Arrays may use any of them, and the writers take them in turn.
  std::vector<std::string> aliases{};
  /// Biases the cells that coverage leaves open. At least 1.
  std::uint32_t weight = 1;
  /// An invalid input. A row holds at most one, and then covers only the tuples that include it.
  bool negative = false;
  /// For `Model::base_choice`. A parameter with no base value has its first.
  bool base = false;

  bool operator==(const ValueTraits&) const = default;
};

/// Makes a parameter apply only to some rows. The others hold `absent`, which no tuple needs.
struct Applicability {
  Condition when;
  Value absent = 0;  ///< one of the parameter's values, such as "N/A"
  Location location{};
};

struct Parameter {
  std::string name;
  std::vector<std::string> values;
  std::vector<ValueTraits> traits{};  ///< one for each value, or none at all
  /// Its own strength: n parameters are covered together if each has an order of n or more. Unset
  /// means the model's strength. It has no effect in a model with sub-models.
  std::optional<int> order{};
  /// An expected outcome, not an input. No tuple needs it. A generated row holds its value if the
  /// constraints leave exactly one, and `kUnset` otherwise.
  bool is_result = false;
  std::optional<Applicability> applies{};

  [[nodiscard]] const ValueTraits& traits_of(Value value) const;
  /// For setting them. Call it once all the values are there.
  ValueTraits& edit_traits(Value value);
  [[nodiscard]] std::vector<Value> negative_values() const;
};

/// A condition that every row must meet.
struct Constraint {
  Condition condition;
  Location location{};
  std::string name{};  ///< for messages, such as "the rule of one negative value to a row"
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

/// Parameters that are generated together first, at their own strength. The rows that this gives
/// are the values of one compound parameter, and the model's strength applies across sub-models and
/// the remaining parameters. That limits how many settings of the group appear. To ask for more
/// coverage of some parameters instead, use a `Term`.
struct SubModel {
  std::vector<Column> columns;
  std::optional<int> strength{};  ///< unset means the model's, or the group's size if that is less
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
  std::vector<SubModel> sub_models{};
  /// In place of the strength, orders and sub-models: each value in a row whose other cells are all
  /// base values, or in any row if the constraints forbid that.
  bool base_choice = false;

  /// Rows that start the result, in this order. Their `kUnset` cells are the generator's to fill.
  Array required{};

  /// What arrays show before a negative value.
  std::string negative_prefix{};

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

/// Whether `lowered` would have nothing to do.
bool is_plain(const Model& model);

/// The same valid rows and tuples, said with terms, hidden columns and constraints alone: with no
/// negative values, orders, results, conditional parameters, sub-models or base choice. Existing
/// columns keep their numbers. Of sub-models it keeps what any array owes them: each group at its
/// strength, and the tuples that take at most one column from each. The model must be well formed.
Model lowered(const Model& model);

/// The model's sub-models with their strengths set, then each other input as a group of one.
std::vector<SubModel> groups_of(const Model& model);

/// The most that `Model::strength` can be: the number of groups.
int max_strength(const Model& model);

/// `Model::strength`, or its default.
int strength_of(const Model& model);

// The functions below read a model as a plain one, so give them the result of `lowered`.

/// The whole goal of a well-formed model: the term for its strength, then its other terms.
std::vector<Term> goal_of(const Model& model);

/// A complete row followed by the values of its hidden columns.
std::vector<Value> with_hidden_columns(const Model& model, Row row);

/// The first constraint or predicate that a complete row breaks, in words, if any does.
std::optional<std::string> broken_constraint(const Model& model, Row row);

/// A quick first look at many rows. `broken_constraint` finds nothing in a row that gets true, and
/// may or may not in the others.
std::vector<bool> surely_valid(const Model& model, const Array& rows);

}  // namespace tway
