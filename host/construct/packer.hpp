// Packs tuples into new rows. Each goes into the row that already holds most of its cells.
#pragma once

#include <span>
#include <vector>

#include "construct/budget.hpp"
#include "construct/table.hpp"

namespace tway::construct {

class Packer {
 public:
  Packer(Shape shape, Budget& budget) : shape_(shape), table_(shape.columns), budget_(budget) {}

  /// False, with nothing added, if the budget has run out.
  [[nodiscard]] bool add(std::span<const int> columns, std::span<const int> values);
  [[nodiscard]] const Table& table() const { return table_; }

 private:
  /// Of 64 rows, those whose cell is free or holds the value.
  kernels::Word& open(std::int64_t word, int column, int value) {
    return open_[(word * shape_.columns + column) * shape_.values + value];
  }
  std::int64_t best_row(std::span<const int> columns, std::span<const int> values);

  Shape shape_;
  Table table_;
  Budget& budget_;
  std::vector<kernels::Word> open_;
};

}  // namespace tway::construct
