// The engine's numbering of a model: columns in the order in which it adds them, and values as
// literals straight through all columns.
#pragma once

#include <span>
#include <vector>

#include "kernels/views.hpp"
#include "tway/model.hpp"

namespace tway {

using kernels::kFree;
using kernels::Literal;

/// Literals of different columns, in rising order.
using Tuple = std::vector<Literal>;

class Layout {
 public:
  /// `order` lists the model's columns, hidden ones included.
  Layout(const Model& model, std::vector<Column> order);
  /// In the model's own order.
  explicit Layout(const Model& model);

  [[nodiscard]] int columns() const { return static_cast<int>(order_.size()); }
  [[nodiscard]] int literals() const { return first_.back(); }
  [[nodiscard]] Literal first(int column) const { return first_[column]; }
  [[nodiscard]] Literal end(int column) const { return first_[column + 1]; }
  [[nodiscard]] int size(int column) const { return end(column) - first(column); }
  [[nodiscard]] int column_of(Literal literal) const { return column_of_[literal]; }

  [[nodiscard]] int position_of(Column column) const { return position_[column]; }
  [[nodiscard]] Literal literal_of(Cell cell) const {
    return first(position_of(cell.column)) + cell.value;
  }
  [[nodiscard]] Cell cell_of(Literal literal) const {
    const int column = column_of(literal);
    return {.column = order_[column], .value = literal - first(column)};
  }

  /// A row of the model's parameters, perhaps partial, as one literal or `kFree` for each column.
  [[nodiscard]] std::vector<Literal> to_literals(Row row) const;
  /// The reverse, for as many of the model's columns as `row` has room for.
  void to_values(const Literal* literals, std::span<Value> row) const;

  [[nodiscard]] kernels::Columns view() const {
    return {.first = first_.data(), .of = column_of_.data(), .count = columns()};
  }

 private:
  std::vector<Column> order_;
  std::vector<int> position_;
  std::vector<Literal> first_;
  std::vector<int> column_of_;
};

}  // namespace tway
