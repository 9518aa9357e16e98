// Lays a subtree of a wave out as the columns of a model.
//
// A synthesis puts its children side by side. Alternatives share columns: each column's values are
// the levels of one leaf from each alternative, or a filler where the alternative is too narrow,
// and constraints keep a row within one alternative. So there are as many columns as the largest
// case has leaves, and no value means "absent". Any t columns then hold only leaves that can occur
// together. A filler says no more than that its alternative is taken, which any leaf of that
// alternative says too, so covering fillers asks for nothing extra and keeps short branches
// covered.
#pragma once

#include <span>
#include <vector>

#include "factory/wave.hpp"
#include "tway/model.hpp"

namespace tway::detail::factory {

class Columns {
 public:
  /// The wave must outlive this.
  Columns(const Wave& wave, int root);

  [[nodiscard]] const Wave& wave() const { return *wave_; }
  [[nodiscard]] int root() const { return root_; }
  /// With the filters on, above and below the root, and no goal. It points to this object.
  [[nodiscard]] Model model() const;

  /// The part itself if it is below the root, the root if the part is above, and otherwise -1.
  [[nodiscard]] int within(int part) const;
  [[nodiscard]] std::vector<Column> columns_of(int part) const;
  /// The values in a part's columns that are for other alternatives.
  void add_foreign_cells(int part, std::vector<Cell>& cells) const;

  [[nodiscard]] Pick pick_of(Cell cell) const { return picks_[cell.column][cell.value]; }
  [[nodiscard]] Condition is_present(int part) const;
  [[nodiscard]] Condition is_picked(Pick pick) const;
  [[nodiscard]] Choices choices_of(Row row) const;

 private:
  /// Some neighbouring values of a column.
  struct Stretch {
    Column column = 0;
    Value begin = 0;
    Value end = 0;
  };

  static Condition is_among(Stretch stretch);
  [[nodiscard]] Value size_of(Column column) const;
  [[nodiscard]] Predicate predicate_of(int filtered) const;
  void add_value(Column column, Pick pick);
  void place(int part, Column column);
  void place_alternative(int part, Column column);

  const Wave* wave_;
  int root_;
  std::vector<std::vector<Pick>> picks_;  ///< for each column and value
  std::int64_t values_ = 0;
  std::vector<Stretch> homes_;  ///< from the root on: each part's values in its first column
  std::vector<std::pair<Stretch, Stretch>> ties_;  ///< a row has a value in both or in neither
};

}  // namespace tway::detail::factory
