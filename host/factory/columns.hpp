// Lays a subtree of a wave out as the columns of a model.
//
// A synthesis puts its children side by side. Alternatives share columns: a column's values are the
// levels of one leaf from each, and a filler for those that are too narrow to reach it. Constraints
// keep a row within one alternative. So there are as many columns as the largest case has leaves,
// and any t columns hold only leaves that can occur together. A filler follows from any leaf of a
// narrow alternative, so covering it asks for nothing extra, and keeps short branches covered.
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
  [[nodiscard]] Value size_of(Column column) const;

  /// A filler's is `kUnset` at the alternatives that it belongs to.
  [[nodiscard]] Pick pick_of(Cell cell) const { return picks_[cell.column][cell.value]; }
  /// Like `Wave::pin`. An unset cell or a filler changes nothing.
  bool pin(Cell cell, Choices& choices) const;
  [[nodiscard]] Condition is_present(int part) const;
  [[nodiscard]] Condition is_picked(Pick pick) const;
  [[nodiscard]] Choices choices_of(Row row) const;
  [[nodiscard]] std::vector<Value> row_of(const Choices& choices) const;

 private:
  /// Some neighbouring values of a column.
  struct Stretch {
    Column column = 0;
    Value begin = 0;
    Value end = 0;
  };

  /// An alternative's values in one of the columns after its first.
  struct Tie {
    int alternative;
    Stretch own;
    Value filler = kUnset;  ///< if it may leave the column blank
  };

  static Condition is_among(Stretch stretch, Value also = kUnset);
  [[nodiscard]] Predicate predicate_of(int filtered) const;
  [[nodiscard]] bool lends_fillers(const Part& alternatives) const;
  void add_value(Column column, Pick pick);
  void place(int part, Column column, bool shares_fillers);
  void place_alternatives(int part, Column column, bool shares_fillers);
  void place_alternative(int part, Column column, bool shares_fillers);

  const Wave* wave_;
  int root_;
  std::vector<std::vector<Pick>> picks_;  ///< for each column and value
  std::int64_t values_ = 0;
  std::vector<Stretch> homes_;  ///< from the root on: each part's values in its first column
  std::vector<Tie> ties_;
  std::vector<std::vector<std::size_t>> waiting_;  ///< for each column, the ties that need a filler
};

}  // namespace tway::detail::factory
