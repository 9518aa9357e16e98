// Finds the column sets through one column that at most one unit of a family covers. Nothing is
// stored for a set. The scan picks columns depth first and takes the others' vectors modulo each
// pick. In the last two dimensions, two vectors are independent if their slopes differ, which masks
// of columns decide for 64 sets at once.
#pragma once

#include <vector>

#include "construct/budget.hpp"
#include "construct/family.hpp"

namespace tway::construct {

class FamilyScan {
 public:
  FamilyScan(const Family& family, const Arithmetic& field);

  /// What `run` costs, apart from the sets that it lists.
  static Cost cost(const FamilyLayout& layout, int columns);

  /// Looks at the sets of `column` and others below `columns`. Each set starts with `column`.
  void run(int column, int columns);

  [[nodiscard]] const std::vector<ColumnSet>& uncovered() const { return uncovered_; }
  [[nodiscard]] const std::vector<ColumnSet>& covered_only_by(int unit) const {
    return covered_once_[unit];
  }

 private:
  void pick(int depth, int position, int count);
  void project(int depth, int position, int count);
  void find_slopes(int depth, int position, int count);
  void match_slopes(int count, int first);
  void list(std::vector<ColumnSet>& sets, int position, int first, kernels::Word partners);
  Vector* level(int depth, int block) { return &levels_[(depth * blocks_ + block) * width_]; }

  const Family& family_;
  const Arithmetic& field_;
  int strength_;
  int blocks_;
  int width_;
  std::vector<int> unit_of_;
  /// The column at each position. Picks fall in position.
  std::vector<int> columns_;
  /// For each depth, block and position, the vector modulo the picks.
  std::vector<Vector> levels_;
  /// By position, then by block.
  std::vector<Element> slopes_;
  /// For each block and slope, the positions whose vectors are independent of that slope.
  std::vector<kernels::Word> others_;
  ColumnSet picks_{};
  std::vector<ColumnSet> uncovered_;
  std::vector<std::vector<ColumnSet>> covered_once_;
};

}  // namespace tway::construct
