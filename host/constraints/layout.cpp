#include "constraints/layout.hpp"

#include <numeric>
#include <utility>

namespace tway {
namespace {

std::vector<Column> in_order(Column count) {
  std::vector<Column> order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace

Layout::Layout(const Model& model) : Layout(model, in_order(model.column_count())) {}

Layout::Layout(const Model& model, std::vector<Column> order)
    : order_(std::move(order)), position_(order_.size()), first_{0} {
  for (int column = 0; column < columns(); ++column) {
    position_[order_[column]] = column;
    first_.push_back(first_.back() + model.value_count(order_[column]));
    column_of_.resize(first_.back(), column);
  }
}

std::vector<Literal> Layout::to_literals(Row row) const {
  std::vector<Literal> literals(columns(), kFree);
  for (Column column = 0; column < std::ssize(row); ++column) {
    if (row[column] == kUnset) continue;
    literals[position_of(column)] = literal_of({.column = column, .value = row[column]});
  }
  return literals;
}

void Layout::to_values(const Literal* literals, std::span<Value> row) const {
  for (Column column = 0; column < std::ssize(row); ++column) {
    const int position = position_of(column);
    row[column] = literals[position] == kFree ? kUnset : literals[position] - first(position);
  }
}

}  // namespace tway
