#include "tway/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tway {

const ValueTraits& Parameter::traits_of(Value value) const {
  static const ValueTraits kNone;
  return traits.empty() ? kNone : traits[value];
}

ValueTraits& Parameter::edit_traits(Value value) {
  traits.resize(values.size());
  return traits[value];
}

std::vector<Value> Parameter::negative_values() const {
  std::vector<Value> negative;
  for (Value value = 0; value < std::ssize(traits); ++value) {
    if (traits[value].negative) negative.push_back(value);
  }
  return negative;
}

Column Model::column_count() const {
  return static_cast<Column>(parameters.size() + hidden.size());
}

Value Model::value_count(Column column) const {
  const auto at = static_cast<std::size_t>(column);
  return static_cast<Value>(at < parameters.size()
                                ? parameters[at].values.size()
                                : hidden[at - parameters.size()].cases.size() + 1);
}

const std::string& Model::column_name(Column column) const {
  const auto at = static_cast<std::size_t>(column);
  return at < parameters.size() ? parameters[at].name : hidden[at - parameters.size()].name;
}

Model model_of_sizes(const std::vector<Value>& sizes) {
  Model model;
  for (const Value size : sizes) {
    Parameter parameter{.name = fmt::format("p{}", model.parameters.size() + 1), .values = {}};
    for (Value value = 0; value < size; ++value) parameter.values.push_back(std::to_string(value));
    model.parameters.push_back(std::move(parameter));
  }
  return model;
}

std::vector<Term> goal_of(const Model& model) {
  std::vector<Term> goal;
  const int strength = model.strength.value_or(model.parameters.size() > 1 ? 2 : 1);
  if (strength > 0) {
    Factor factor{.columns = std::vector<Column>(model.parameters.size()), .strength = strength};
    std::iota(factor.columns.begin(), factor.columns.end(), 0);
    goal.push_back({.factors = {std::move(factor)}});
  }
  goal.insert(goal.end(), model.terms.begin(), model.terms.end());
  return goal;
}

std::vector<Value> with_hidden_columns(const Model& model, Row row) {
  std::vector<Value> whole(row.begin(), row.end());
  for (const HiddenColumn& column : model.hidden) {
    const auto first = std::ranges::find_if(
        column.cases, [&](const Condition& condition) { return holds(condition, whole); });
    whole.push_back(static_cast<Value>(first - column.cases.begin()));
  }
  return whole;
}

std::optional<std::string> broken_constraint(const Model& model, Row row) {
  if (model.constraints.empty() && model.predicates.empty()) return std::nullopt;
  const std::vector<Value> whole = with_hidden_columns(model, row);
  for (std::size_t i = 0; i < model.constraints.size(); ++i) {
    const Constraint& constraint = model.constraints[i];
    if (holds(constraint.condition, whole)) continue;
    if (!constraint.name.empty()) return constraint.name;
    if (constraint.location.line == 0) return fmt::format("constraint {}", i + 1);
    return fmt::format("the constraint at {}", to_string(constraint.location));
  }
  std::vector<Value> arguments;
  for (std::size_t i = 0; i < model.predicates.size(); ++i) {
    const Predicate& predicate = model.predicates[i];
    arguments.clear();
    for (const Column column : predicate.columns) arguments.push_back(whole[column]);
    if (predicate.accepts(arguments)) continue;
    if (predicate.name.empty()) return fmt::format("predicate {}", i + 1);
    return fmt::format("the predicate '{}'", predicate.name);
  }
  return std::nullopt;
}

}  // namespace tway
