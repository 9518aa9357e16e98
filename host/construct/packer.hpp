// Packs tuples into new rows. Each goes into the row that already holds most of its cells.
#pragma once

#include <span>
#include <vector>

#include "construct/budget.hpp"
#include "construct/table.hpp"

namespace tway::construct {

class Packer {
 public:
  explicit Packer(Shape shape) : shape_(shape), table_(shape.columns) {}

  void add(std::span<const int> columns, std::span<const int> values, Budget& budget);
  [[nodiscard]] const Table& table() const { return table_; }

 private:
  /// Of 64 rows, those whose cell is free or holds the value.
  kernels::Word& open(std::int64_t word, int column, int value) {
    return open_[(word * shape_.columns + column) * shape_.values + value];
  }
  std::int64_t best_row(std::span<const int> columns, std::span<const int> values, Budget& budget);

  Shape shape_;
  Table table_;
  std::vector<kernels::Word> open_;
};

}  // namespace tway::construct
