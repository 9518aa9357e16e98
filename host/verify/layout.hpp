// Numbers the values of all columns as literals. Columns that constraints, predicates or hidden
// columns tie together form a group, with consecutive literals; a tuple is valid exactly when its
// part in each group is. Free columns, which nothing mentions, come last, so that the deep levels
// of the walk, where the time goes, seldom meet a constraint.
#pragma once

#include <span>
#include <vector>

#include "tway/model.hpp"
#include "verify/literals.hpp"

namespace tway::verifier {

class Layout {
 public:
  explicit Layout(const Model& model);

  [[nodiscard]] Column column_count() const { return static_cast<Column>(ranges_.size()); }
  [[nodiscard]] Literal literal_count() const { return static_cast<Literal>(columns_.size()); }
  [[nodiscard]] Range range(Column column) const { return ranges_[column]; }
  [[nodiscard]] Literal literal(Cell cell) const { return ranges_[cell.column].begin + cell.value; }
  [[nodiscard]] Cell cell(Literal literal) const {
    const Column column = columns_[literal];
    return {.column = column, .value = literal - ranges_[column].begin};
  }

  /// The literals of the column's group; none for a free column.
  [[nodiscard]] Range group(Column column) const { return groups_[column]; }
  [[nodiscard]] bool is_free(Column column) const { return groups_[column].empty(); }
  /// The columns that are in a group, in the order of their literals.
  [[nodiscard]] std::span<const Column> tied_columns() const { return tied_columns_; }

 private:
  std::vector<Range> ranges_;    // by column
  std::vector<Range> groups_;    // by column
  std::vector<Column> columns_;  // by literal
  std::vector<Column> tied_columns_;
};

}  // namespace tway::verifier
