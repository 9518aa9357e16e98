#include "verify/layout.hpp"

#include <algorithm>
#include <numeric>

#include "verify/encoding.hpp"

namespace tway::verifier {
namespace {

// The groups of tied columns, by union-find. Some are empty.
std::vector<std::vector<Column>> tied_groups(const Model& model) {
  std::vector<Column> parent(model.column_count());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](Column column) {
    while (parent[column] != column) column = parent[column] = parent[parent[column]];
    return column;
  };
  std::vector<bool> tied(parent.size());
  const auto tie = [&](std::span<const Column> columns) {
    for (const Column column : columns) {
      tied[column] = true;
      const Column one = root(column);
      const Column other = root(columns.front());
      parent[std::max(one, other)] = std::min(one, other);
    }
  };

  std::vector<Column> columns;
  for (const Constraint& constraint : model.constraints) {
    columns.clear();
    append_columns(constraint.condition, columns);
    tie(columns);
  }
  for (const Predicate& predicate : model.predicates) tie(predicate.columns);
  auto hidden_column = static_cast<Column>(model.parameters.size());
  for (const HiddenColumn& hidden : model.hidden) {
    columns = {hidden_column++};
    for (const Condition& condition : hidden.cases) append_columns(condition, columns);
    tie(columns);
  }

  std::vector<std::vector<Column>> groups(parent.size());
  for (Column column = 0; column < model.column_count(); ++column) {
    if (tied[column]) groups[root(column)].push_back(column);
  }
  return groups;
}

}  // namespace

Layout::Layout(const Model& model) : ranges_(model.column_count()), groups_(model.column_count()) {
  const auto number = [&](Column column) {
    ranges_[column].begin = literal_count();
    columns_.insert(columns_.end(), model.value_count(column), column);
    ranges_[column].end = literal_count();
  };
  for (const std::vector<Column>& group : tied_groups(model)) {
    const Literal begin = literal_count();
    for (const Column column : group) number(column);
    for (const Column column : group) groups_[column] = {.begin = begin, .end = literal_count()};
    tied_columns_.insert(tied_columns_.end(), group.begin(), group.end());
  }
  for (Column column = 0; column < model.column_count(); ++column) {
    if (is_free(column)) number(column);
  }
}

}  // namespace tway::verifier
