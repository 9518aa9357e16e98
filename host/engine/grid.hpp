// The array while it is being built: rows of literals with free cells, and their bit planes.
#pragma once

#include <span>
#include <vector>

#include "constraints/layout.hpp"

namespace tway {

class Grid {
 public:
  explicit Grid(const Layout& layout) : layout_(&layout), columns_(layout.columns()) {}

  [[nodiscard]] int rows() const { return static_cast<int>(first_free_.size()); }
  [[nodiscard]] const Literal* row(int index) const {
    return &cells_[static_cast<std::size_t>(index) * columns_];
  }
  [[nodiscard]] const std::vector<Literal>& cells() const { return cells_; }
  [[nodiscard]] std::vector<Literal> take_cells() && { return std::move(cells_); }
  /// The number of columns if the row has no free cell.
  [[nodiscard]] int first_free(int index) const { return first_free_[index]; }

  int add_row();
  /// Adds rows that lie one after the other.
  void add_rows(std::span<const Literal> cells);
  /// The cell must be free, or hold this literal already.
  void set(int index, Literal literal);

  /// Laid out for `kernels::Planes`. Tall arrays never need them, so they are made on first use.
  std::span<kernels::Word> planes();
  [[nodiscard]] int plane_stride() const { return layout_->literals() + 1; }

  /// For `rows` rows, with room for the vectors to grow.
  static double bytes(const Layout& layout, double rows);
  static double plane_bytes(const Layout& layout, double rows);

 private:
  void set_bit(int index, Literal literal);

  const Layout* layout_;
  int columns_;
  std::vector<Literal> cells_;
  std::vector<int> first_free_;
  std::vector<kernels::Word> planes_;
};

}  // namespace tway
