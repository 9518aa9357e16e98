#include "engine/grid.hpp"

namespace tway {

int Grid::add_row() {
  // Moving the cells doubles their memory for a moment, and room that is never used costs none. So
  // a large grid makes its last moves early.
  constexpr std::size_t kLarge = std::size_t{1} << 25, kHuge = std::size_t{1} << 28;
  const std::size_t size = cells_.size();
  if (size + columns_ > cells_.capacity() && size > kLarge && size < kHuge)
    cells_.reserve(4 * size);
  cells_.resize(size + columns_, kFree);
  first_free_.push_back(0);
  if (!planes_.empty()) {
    planes_.resize(static_cast<std::size_t>(rows() / kernels::kWordBits + 1) * plane_stride());
    set_bit(rows() - 1, layout_->literals());
  }
  return rows() - 1;
}

void Grid::add_rows(std::span<const Literal> cells) {
  for (; !cells.empty(); cells = cells.subspan(columns_)) {
    const int index = add_row();
    for (const Literal literal : cells.first(columns_)) {
      if (literal != kFree) set(index, literal);
    }
  }
}

void Grid::set(int index, Literal literal) {
  Literal* cells = &cells_[static_cast<std::size_t>(index) * columns_];
  cells[layout_->column_of(literal)] = literal;
  int& first_free = first_free_[index];
  while (first_free < columns_ && cells[first_free] != kFree) ++first_free;
  if (!planes_.empty()) set_bit(index, literal);
}

std::span<kernels::Word> Grid::planes() {
  if (planes_.empty()) {
    planes_.resize(static_cast<std::size_t>(rows() / kernels::kWordBits + 1) * plane_stride());
    for (int index = 0; index < rows(); ++index) {
      set_bit(index, layout_->literals());
      for (const Literal literal : std::span(row(index), columns_)) {
        if (literal != kFree) set_bit(index, literal);
      }
    }
  }
  return planes_;
}

void Grid::set_bit(int index, Literal literal) {
  kernels::Planes{.bits = planes_.data(), .stride = plane_stride()}.set(index, literal);
}

double Grid::bytes(const Layout& layout, double rows) {
  return 2 * rows * (layout.columns() + 1) * sizeof(Literal);
}

double Grid::plane_bytes(const Layout& layout, double rows) {
  return (rows + kernels::kWordBits) * (layout.literals() + 1) / 8;
}

}  // namespace tway
