#include "generate/needed_cells.hpp"

#include <algorithm>
#include <utility>

#include "generate/tuple_table.hpp"

namespace tway {
namespace {

/// Tells quickly that a set of columns has no tuple left to keep a holder of, as is so for nearly
/// all sets of a wide array.
class KeptPlanes {
 public:
  KeptPlanes(const Model& plain, const Array& whole_rows)
      : rows_(whole_rows),
        words_(kernels::words_for(static_cast<int>(whole_rows.size()))),
        first_(1) {
    for (Column column = 0; column < plain.column_count(); ++column)
      first_.push_back(first_.back() + plain.value_count(column));
    // With large domains they would take more room than the array, and settle nothing.
    if (first_.back() > kernels::kWordBits * whole_rows.width()) return;
    planes_.resize(first_.back() * words_);
    for (std::size_t row = 0; row < whole_rows.size(); ++row) {
      for (Column column = 0; column < plain.column_count(); ++column)
        word_of(row, column).held |= bit_of(row);
    }
  }

  void keep(std::size_t row, Column column) {
    if (!planes_.empty()) word_of(row, column).kept |= bit_of(row);
  }

  /// False says nothing.
  bool settles(ColumnSet columns, bool only_lone) {
    std::size_t tuples = 1;
    for (const Column column : columns)
      tuples = std::min(tuples * (first_[column + 1] - first_[column]), rows_.size());
    if (planes_.empty() || 2 * tuples > rows_.size()) return false;
    tuple_.clear();
    for (const Column column : columns) tuple_.push_back(first_[column]);
    for (; tuples > 0; --tuples) {
      if (!is_settled(only_lone)) return false;
      for (std::size_t at = 0; at < columns.size() && ++tuple_[at] == first_[columns[at] + 1]; ++at)
        tuple_[at] = first_[columns[at]];
    }
    return true;
  }

 private:
  struct Rows {
    kernels::Word held = 0, kept = 0;
  };

  static kernels::Word bit_of(std::size_t row) { return kernels::bit_of(static_cast<int>(row)); }
  Rows& word_of(std::size_t row, Column column) {
    return planes_[(first_[column] + rows_[row][column]) * words_ + row / kernels::kWordBits];
  }

  [[nodiscard]] bool is_settled(bool only_lone) const {
    int holders = 0;
    for (std::size_t word = 0; word < words_; ++word) {
      Rows rows{.held = ~kernels::Word{0}, .kept = ~kernels::Word{0}};
      for (const std::size_t literal : tuple_) {
        rows.held &= planes_[literal * words_ + word].held;
        rows.kept &= planes_[literal * words_ + word].kept;
      }
      holders += kernels::count_bits(rows.held);
      if (rows.kept != 0 || (only_lone && holders > 1)) return true;
    }
    return holders == 0;
  }

  const Array& rows_;
  std::size_t words_;
  std::vector<std::size_t> first_, tuple_;
  std::vector<Rows> planes_;  // [literal][word]
};

class NeededCells {
 public:
  NeededCells(const Model& plain, const Array& whole_rows, const std::atomic<bool>* cancel)
      : width_(whole_rows.width()),
        needed_(whole_rows.size() * width_),
        best_(whole_rows.size()),
        kept_(plain, whole_rows) {
    for (std::size_t row = 0; row < plain.required.size(); ++row) {
      for (std::size_t column = 0; column < plain.required.width(); ++column) {
        if (plain.required[row][column] != kUnset) keep(row, static_cast<Column>(column));
      }
    }
    TupleTable table(plain, whole_rows);
    // Tuples with one holder go first, so that the others can share the cells which those fix.
    for (const bool only_lone : {true, false}) {
      for (const Term& term : goal_of(plain)) {
        table.select(term);
        for_each_column_set(term, [&](ColumnSet columns) {
          if (cancel != nullptr && *cancel) throw Error(Error::Kind::kInterrupted, "cancelled");
          if (kept_.settles(columns, only_lone)) return;
          keep_a_holder_of_each(columns, table.first_holders(columns), only_lone);
        });
      }
    }
  }

  std::vector<bool> take() && { return std::move(needed_); }

 private:
  [[nodiscard]] bool has(std::size_t row, Column column) const {
    return needed_[row * width_ + column];
  }

  struct Holder {
    int row = 0;
    std::ptrdiff_t needed = 0;
    bool lone = true;
  };

  void keep(std::size_t row, Column column) {
    needed_[row * width_ + column] = true;
    kept_.keep(row, column);
  }

  void keep_a_holder_of_each(ColumnSet columns, std::span<const int> first, bool only_lone) {
    for (int row = 0; row < std::ssize(first); ++row) {
      if (first[row] == TupleTable::kUnwanted) continue;
      const auto needed = std::ranges::count_if(columns, [&](Column at) { return has(row, at); });
      Holder& best = best_[first[row]];
      if (first[row] == row || needed > best.needed) best = {.row = row, .needed = needed};
      best.lone = first[row] == row;
    }
    for (int row = 0; row < std::ssize(first); ++row) {
      if (first[row] != row || (only_lone && !best_[row].lone)) continue;
      for (const Column column : columns) keep(best_[row].row, column);
    }
  }

  std::size_t width_;
  std::vector<bool> needed_;
  std::vector<Holder> best_;  // by a tuple's first holder
  KeptPlanes kept_;
};

}  // namespace

std::vector<bool> needed_cells(const Model& plain, const Array& whole_rows,
                               const std::atomic<bool>* cancel) {
  return NeededCells(plain, whole_rows, cancel).take();
}

}  // namespace tway
