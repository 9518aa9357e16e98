#include <fmt/format.h>

#include <algorithm>

#include "tway/model.hpp"

namespace tway {
namespace {

[[noreturn]] void refuse(const std::string& message, const Location& location = {}) {
  throw Error(Error::Kind::kBadInput, message, location);
}

void check_column(Column column, Column columns, const Location& location = {}) {
  if (column < 0 || column >= columns) {
    refuse(fmt::format("column {} is out of range: 0 to {} may be used here", column, columns - 1),
           location);
  }
}

void check_cell(const Model& model, Cell cell, Column columns, const Location& location = {}) {
  check_column(cell.column, columns, location);
  if (cell.value < 0 || cell.value >= model.value_count(cell.column)) {
    refuse(fmt::format("'{}' has {} values, so none at position {}", model.column_name(cell.column),
                       model.value_count(cell.column), cell.value),
           location);
  }
}

void check_depth(int depth, const Location& location) {
  if (depth > limits::kConditionDepth) {
    throw Error(Error::Kind::kTooLarge,
                fmt::format("a condition may nest at most {} deep", limits::kConditionDepth),
                location);
  }
}

void check_expression(const Model& model, const Expression& expression, Column columns,
                      const Location& location, int depth) {
  check_depth(depth, location);
  if (expression.kind == Expression::Kind::kColumn) {
    check_column(expression.column, columns, location);
    if (std::ssize(expression.numbers) != model.value_count(expression.column)) {
      refuse(fmt::format("an expression needs one number for each value of '{}'",
                         model.column_name(expression.column)),
             location);
    }
  } else if (expression.kind == Expression::Kind::kConstant) {
    if (expression.numbers.size() != 1) refuse("a constant is exactly one number", location);
  } else if (expression.operands.size() != 2) {
    refuse("an arithmetic operator takes exactly two operands", location);
  }
  for (const Expression& operand : expression.operands) {
    check_expression(model, operand, columns, location, depth + 1);
  }
}

void check_condition(const Model& model, const Condition& condition, Column columns,
                     const Location& location, int depth = 1) {
  check_depth(depth, location);
  if (condition.kind == Condition::Kind::kIs) check_cell(model, condition.cell, columns, location);
  if (condition.kind == Condition::Kind::kIn) {
    check_column(condition.cell.column, columns, location);
    if (std::ranges::adjacent_find(condition.values, std::greater_equal()) !=
        condition.values.end()) {
      refuse("a set of values must be in rising order", location);
    }
    for (const Value value : condition.values) {
      check_cell(model, {.column = condition.cell.column, .value = value}, columns, location);
    }
  }
  if (condition.kind == Condition::Kind::kNot && condition.operands.size() != 1) {
    refuse("a negation takes exactly one operand", location);
  }
  if ((condition.kind == Condition::Kind::kIff && condition.operands.size() != 2) ||
      (condition.kind == Condition::Kind::kCompare && condition.sides.size() != 2)) {
    refuse("an equivalence or a comparison takes exactly two operands", location);
  }
  for (const Expression& side : condition.sides) {
    check_expression(model, side, columns, location, depth + 1);
  }
  for (const Condition& operand : condition.operands) {
    check_condition(model, operand, columns, location, depth + 1);
  }
}

void check_distinct(const Model& model, std::vector<Column> columns, const char* owner) {
  for (const Column column : columns) check_column(column, model.column_count());
  std::ranges::sort(columns);
  if (const auto twice = std::ranges::adjacent_find(columns); twice != columns.end()) {
    refuse(fmt::format("{} names '{}' twice", owner, model.column_name(*twice)));
  }
}

void check_sizes(const Model& model) {
  if (model.parameters.empty()) refuse("the model has no parameters");
  std::int64_t values = 0;
  for (Column column = 0; column < model.column_count(); ++column) {
    if (model.value_count(column) == 0) {
      refuse(fmt::format("parameter '{}' has no values", model.column_name(column)));
    }
    values += model.value_count(column);
  }
  if (model.column_count() > limits::kColumns || values > limits::kValues) {
    throw Error(Error::Kind::kTooLarge,
                fmt::format("the model has {} columns and {} values; the limits are {} and {}",
                            model.column_count(), values, limits::kColumns, limits::kValues));
  }
}

void check_parameter(const Model& model, Column column) {
  const Parameter& parameter = model.parameters[column];
  const auto fault = [&](const char* what) {
    refuse(fmt::format("parameter '{}' {}", parameter.name, what));
  };
  if (!parameter.traits.empty() && parameter.traits.size() != parameter.values.size()) {
    fault("needs traits for each value, or for none");
  }
  if (std::ranges::count(parameter.traits, 0U, &ValueTraits::weight) > 0)
    fault("has a weight of 0");
  if (parameter.negative_values().size() == parameter.values.size()) {
    fault("has only negative values");
  }
  if (parameter.order && *parameter.order < 1) fault("needs an order of 1 or more");
  if (!parameter.applies) return;
  const auto& [when, absent, location] = *parameter.applies;
  check_cell(model, {.column = column, .value = absent}, model.column_count(), location);
  check_condition(model, when, model.column_count(), location);
  if (parameter.traits_of(absent).negative) fault("cannot hold a negative value when it is absent");
  if (std::ranges::binary_search(columns_of(when), column)) {
    refuse(fmt::format("whether '{}' applies cannot depend on its own value", parameter.name),
           location);
  }
}

void check_sub_model(const Model& model, const SubModel& group) {
  if (group.columns.empty()) refuse("a sub-model needs at least one parameter");
  for (const Column column : group.columns) {
    check_column(column, static_cast<Column>(model.parameters.size()));
    if (!model.parameters[column].is_result) continue;
    refuse(fmt::format("a sub-model cannot hold the result '{}'", model.column_name(column)));
  }
  check_distinct(model, group.columns, "a sub-model");
  if (group.strength && (*group.strength < 1 || *group.strength > std::ssize(group.columns))) {
    refuse(fmt::format("strength {} does not fit a sub-model of {} parameters", *group.strength,
                       group.columns.size()));
  }
}

void check_goal(const Model& model) {
  const int most = max_strength(model);
  if (most == 0) refuse("the model has only result parameters");
  const int least = model.terms.empty() ? 1 : 0;
  if (model.strength && (*model.strength < least || *model.strength > most)) {
    refuse(fmt::format("strength {} does not fit a model of {} {}: use {} to {}", *model.strength,
                       most, model.sub_models.empty() ? "parameters" : "groups of parameters",
                       least, most));
  }
  for (const Term& term : model.terms) {
    if (term.factors.empty()) refuse("a term needs at least one factor");
    std::vector<Column> columns;
    for (const Factor& factor : term.factors) {
      if (factor.strength < 1 || factor.strength > std::ssize(factor.columns)) {
        refuse(fmt::format("strength {} does not fit a factor of {} columns", factor.strength,
                           factor.columns.size()));
      }
      columns.insert(columns.end(), factor.columns.begin(), factor.columns.end());
    }
    check_distinct(model, std::move(columns), "a term");
    for (const Cell cell : term.unwanted) check_cell(model, cell, model.column_count());
  }
}

}  // namespace

void validate(const Model& model) {
  check_sizes(model);
  for (Column column = 0; column < std::ssize(model.parameters); ++column) {
    check_parameter(model, column);
  }
  for (const SubModel& group : model.sub_models) check_sub_model(model, group);
  check_goal(model);
  auto usable = static_cast<Column>(model.parameters.size());
  for (const HiddenColumn& column : model.hidden) {
    for (const Condition& condition : column.cases) check_condition(model, condition, usable, {});
    ++usable;
  }
  for (const Constraint& constraint : model.constraints) {
    check_condition(model, constraint.condition, model.column_count(), constraint.location);
  }
  for (const Predicate& predicate : model.predicates) {
    if (!predicate.accepts) refuse("a predicate has no function");
    check_distinct(model, predicate.columns, "a predicate");
  }
  validate(model, model.required);
}

void validate(const Model& model, const Array& rows) {
  if (!rows.empty() && rows.width() != model.parameters.size()) {
    refuse(fmt::format("the rows have {} cells, but the model has {} parameters", rows.width(),
                       model.parameters.size()));
  }
  for (const Row row : rows) {
    for (Column column = 0; column < std::ssize(row); ++column) {
      if (row[column] == kUnset) continue;
      check_cell(model, {.column = column, .value = row[column]}, model.column_count());
    }
  }
}

}  // namespace tway
