// The second half of adding a column: tuples that no row could take by its new cell alone go into
// free cells, or into new rows.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/build.hpp"

namespace tway {

class Placer {
 public:
  Placer(Build& build, int column);

  /// Takes valid, padded tuples that all start with the same literal of the column. Each value
  /// comes once, in rising order.
  void place(std::span<Literal> tuples);

 private:
  struct Fit {
    std::size_t word;
    /// First those that would give up only one free cell, then the others.
    std::array<kernels::Word, 2> rows;
  };

  bool find_fits(std::span<const Literal> tuple);
  void gather_rows(Literal anchor, std::size_t tuples);
  void index_column(int column);
  void index_cell(std::size_t slot, int column);
  void place_one(std::span<const Literal> tuple);
  void note_refusal(std::size_t slot, std::span<const Literal> tuple);
  void write(std::size_t slot, std::span<const Literal> tuple);
  void add_row(std::span<const Literal> tuple);
  [[nodiscard]] kernels::Word* free_plane(int column) { return planes_[column].data(); }
  [[nodiscard]] kernels::Word* plane(Literal literal);
  [[nodiscard]] kernels::Word* refusals(Literal literal);
  [[nodiscard]] bool is_constrained(int column) const {
    return build_.problem.constraints.group_of(column) >= 0;
  }

  Build& build_;
  const Layout& layout_;
  int column_;
  int row_limit_ = 0;
  /// The rows with a free cell up to this column, by their value in it; last, those with none.
  std::vector<std::vector<int>> open_rows_;

  // Bit planes over only the rows that could take the current anchor. A column's are made when a
  // tuple first needs them: its free cells, each of its values, and, if it is constrained, the rows
  // that have refused each.
  std::vector<int> rows_;
  std::size_t words_ = 0;
  std::vector<std::vector<kernels::Word>> planes_;
  std::vector<int> indexed_;
  std::vector<kernels::Word> fits_;
  std::vector<Fit> fitting_;
};

}  // namespace tway
