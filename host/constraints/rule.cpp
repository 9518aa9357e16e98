#include "constraints/rule.hpp"

#include <fmt/format.h>

#include <numeric>

namespace tway {

bool Rule::accepts(Row row) const {
  if (condition != nullptr) return holds(*condition, row);
  std::vector<Value> arguments;
  arguments.reserve(columns.size());
  for (const Column column : columns) arguments.push_back(row[column]);
  return predicate->accepts(arguments);
}

std::string Rule::name() const {
  if (predicate != nullptr) {
    return predicate->name.empty() ? fmt::format("predicate {}", number)
                                   : fmt::format("the predicate '{}'", predicate->name);
  }
  if (!given_name.empty()) return std::string(given_name);
  if (location == nullptr || location->line == 0) return fmt::format("constraint {}", number);
  return fmt::format("the constraint at {}", to_string(*location));
}

RuleList::RuleList(const Model& model) {
  int number = 0;
  for (const Constraint& constraint : model.constraints) {
    rules_.push_back({.condition = &constraint.condition,
                      .location = &constraint.location,
                      .given_name = constraint.name,
                      .number = ++number,
                      .columns = columns_of(constraint.condition)});
  }
  number = 0;
  for (const Predicate& predicate : model.predicates) {
    rules_.push_back({.predicate = &predicate, .number = ++number, .columns = predicate.columns});
  }
  // A case that holds rules out the later values, and one that does not rules out its own.
  auto column = static_cast<Column>(model.parameters.size());
  for (const HiddenColumn& hidden : model.hidden) {
    std::vector<Condition> up_to;
    for (const Condition& holding : hidden.cases) {
      up_to.push_back(is(column, static_cast<Value>(up_to.size())));
      definitions_.push_back(implies(up_to.back(), holding));
      definitions_.push_back(implies(holding, any_of(up_to)));
    }
    ++column;
  }
  for (const Condition& definition : definitions_) {
    rules_.push_back({.condition = &definition, .columns = columns_of(definition)});
  }
}

std::vector<int> connected_columns(const Layout& layout, const RuleList& rules) {
  std::vector<int> parent(layout.columns());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](int column) {
    while (parent[column] != column) column = parent[column] = parent[parent[column]];
    return column;
  };
  std::vector<int> group(layout.columns(), -1);
  for (const Rule& rule : rules.all()) {
    for (const Column column : rule.columns) {
      group[layout.position_of(column)] = 0;
      parent[root(layout.position_of(column))] = root(layout.position_of(rule.columns.front()));
    }
  }
  for (int column = 0; column < layout.columns(); ++column) {
    if (group[column] == 0) group[column] = root(column);
  }
  return group;
}

}  // namespace tway
