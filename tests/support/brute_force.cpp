#include "tests/support/brute_force.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

namespace tway::testing {
namespace {

using Columns = std::vector<Column>;

// Every way to add `strength` of `columns` to `chosen`.
void choose(std::span<const Column> columns, int strength, Columns chosen,
            std::vector<Columns>& choices) {
  if (strength == 0) {
    choices.push_back(std::move(chosen));
  } else if (!columns.empty()) {
    choose(columns.subspan(1), strength, chosen, choices);
    chosen.push_back(columns.front());
    choose(columns.subspan(1), strength - 1, std::move(chosen), choices);
  }
}

std::vector<Columns> column_sets(const Term& term) {
  std::vector<Columns> sets(1);
  for (const Factor& factor : term.factors) {
    std::vector<Columns> longer;
    for (const Columns& set : sets) choose(factor.columns, factor.strength, set, longer);
    sets = std::move(longer);
  }
  for (Columns& set : sets) std::ranges::sort(set);
  return sets;
}

// The row with its hidden columns, or nothing if it is invalid.
std::optional<std::vector<Value>> held_values(const Model& model, Row row) {
  if (std::ranges::count(row, kUnset) == 0) {
    if (broken_constraint(model, row)) return std::nullopt;
    return with_hidden_columns(model, row);
  }
  std::optional<std::vector<Value>> held;
  for (const Row completion : valid_rows(model)) {
    if (!extends(completion, row)) continue;
    const std::vector<Value> whole = with_hidden_columns(model, completion);
    if (!held) held = whole;
    for (std::size_t column = 0; column < whole.size(); ++column) {
      if ((*held)[column] != whole[column]) (*held)[column] = kUnset;
    }
  }
  if (held) std::ranges::copy(row, held->begin());
  return held;
}

}  // namespace

Array valid_rows(const Model& model) {
  Array valid;
  std::vector<Value> row(model.parameters.size(), 0);
  while (true) {
    if (!broken_constraint(model, row)) valid.push_back(row);
    auto column = static_cast<Column>(row.size()) - 1;
    while (column >= 0 && ++row[column] == model.value_count(column)) row[column--] = 0;
    if (column < 0) return valid;
  }
}

bool extends(Row row, Row partial) {
  return std::ranges::equal(
      row, partial, [](Value value, Value asked) { return asked == kUnset || value == asked; });
}

std::set<Tuple> goal_tuples(const Model& model) { return covered_tuples(model, valid_rows(model)); }

std::set<Tuple> covered_tuples(const Model& model, const Array& rows) {
  Array held;
  for (const Row row : rows) {
    if (const auto values = held_values(model, row)) held.push_back(*values);
  }
  std::set<Tuple> covered;
  Tuple tuple;
  for (const Term& term : goal_of(model)) {
    const auto is_wanted = [&](Cell cell) {
      return cell.value != kUnset && std::ranges::count(term.unwanted, cell) == 0;
    };
    for (const Columns& columns : column_sets(term)) {
      for (const Row row : held) {
        tuple.clear();
        for (const Column column : columns) tuple.push_back({column, row[column]});
        if (std::ranges::all_of(tuple, is_wanted)) covered.insert(tuple);
      }
    }
  }
  return covered;
}

}  // namespace tway::testing
