#include "generate/row_oracle.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "generate/steps.hpp"
#include "tway/verify.hpp"

namespace tway {
namespace {

std::vector<Column> model_order(const Model& model) {
  std::vector<Column> order(model.column_count());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace

RowOracle::RowOracle(const Model& plain)
    : layout_(plain, model_order(plain)), constraints_(plain, layout_) {}

std::vector<InvalidRow> find_invalid_rows(const Model& model, const Array& rows) {
  validate(model);
  validate(model, rows);
  const Model plain = lowered(model);
  if (plain.constraints.empty() && plain.predicates.empty()) return {};
  std::vector<InvalidRow> invalid;
  std::optional<RowOracle> oracle;  // only partial rows pay for it
  const std::vector<bool> is_valid = surely_valid(plain, rows);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (is_valid[row]) continue;
    if (std::ranges::count(rows[row], kUnset) == 0) {
      if (const auto broken = broken_constraint(plain, rows[row])) {
        invalid.push_back({.row = row, .reason = "breaks " + *broken});
      }
      continue;
    }
    if (!oracle) oracle.emplace(plain);
    if (oracle->admits(rows[row])) continue;
    invalid.push_back({.row = row, .reason = "cannot meet " + oracle->blame(rows[row])});
  }
  return invalid;
}

void settle_results(const Model& model, const Model& plain, Array& rows) {
  std::vector<Column> results;
  for (Column column = 0; column < std::ssize(model.parameters); ++column) {
    if (model.parameters[column].is_result) results.push_back(column);
  }
  if (results.empty()) return;
  RowOracle oracle(plain);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::span<Value> cells = rows.edit(row);
    for (const Column column : results) {
      cells[column] = row < model.required.size() ? model.required[row][column] : kUnset;
    }
    for (const Column column : results) {
      if (cells[column] != kUnset) continue;
      std::vector<Value> possible;
      for (Value value = 0; value < model.value_count(column) && possible.size() < 2; ++value) {
        cells[column] = value;
        if (oracle.admits(cells)) possible.push_back(value);
      }
      cells[column] = possible.size() == 1 ? possible.front() : kUnset;
    }
  }
}

}  // namespace tway
