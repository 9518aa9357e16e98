#include "verify/row_check.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tway::verifier {
namespace {

// For a row whose unset cells are all in free columns, where any value will do.
CheckedRow check_directly(Row row, Rules& rules) {
  std::vector<Value> filled(row.begin(), row.end());
  std::ranges::replace(filled, kUnset, 0);
  if (const auto broken = rules.broken_by(filled)) return {.fault = "breaks " + *broken};
  std::vector<Value> held = with_hidden_columns(rules.model(), filled);
  std::ranges::copy(row, held.begin());
  return {.held = std::move(held)};
}

CheckedRow check_by_solver(Row row, const Layout& layout, RowSolver& solver) {
  const auto parameters = static_cast<Column>(row.size());
  std::vector<Cell> given;
  for (const Column column : layout.tied_columns()) {
    if (column < parameters && row[column] != kUnset) given.push_back({column, row[column]});
  }
  if (!solver.solve(given)) return {.fault = "cannot be completed to a valid row"};

  std::vector<Value> held(solver.row().begin(), solver.row().end());
  std::ranges::copy(row, held.begin());
  while (true) {
    std::vector<Cell> disagreements;
    for (Column column = parameters; column < layout.column_count(); ++column) {
      if (held[column] == kUnset) continue;
      for (Value value = 0; value < layout.range(column).size(); ++value) {
        if (value != held[column]) disagreements.push_back({column, value});
      }
    }
    if (disagreements.empty() || !solver.solve(given, disagreements)) break;
    for (Column column = parameters; column < layout.column_count(); ++column) {
      if (held[column] != solver.row()[column]) held[column] = kUnset;
    }
  }
  return {.held = std::move(held)};
}

}  // namespace

CheckedRow check_row(Row row, Rules& rules, const Layout& layout, RowSolver& solver) {
  const bool needs_solver = std::ranges::any_of(layout.tied_columns(), [&](Column column) {
    return column < std::ssize(row) && row[column] == kUnset;
  });
  return needs_solver ? check_by_solver(row, layout, solver) : check_directly(row, rules);
}

}  // namespace tway::verifier
