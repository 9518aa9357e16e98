// Which rows of a finished array hold the same tuple, for one set of columns at a time.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/base.hpp"
#include "tway/model.hpp"

namespace tway {

using ColumnSet = std::span<const Column>;

/// How many sets of columns a term's tuples lie in.
double count_column_sets(const Term& term);
void for_each_column_set(const Term& term, const std::function<void(ColumnSet)>& visit);
std::vector<Column> random_column_set(const Term& term, kernels::Random& random);

class TupleTable {
 public:
  /// Stands for a tuple that the term does not ask for.
  static constexpr int kUnwanted = -1;

  /// The rows must have their hidden columns, and outlive this. So must the model.
  TupleTable(const Model& plain, const Array& whole_rows);

  void select(const Term& term);
  /// For each row, the first row with the same tuple in these columns of the selected term, or
  /// `kUnwanted`. Valid until the next call.
  std::span<const int> first_holders(ColumnSet columns);

 private:
  [[nodiscard]] int first_holder(int row, ColumnSet columns);

  const Array& rows_;
  std::vector<int> first_literal_;
  std::vector<int> unwanted_in_;  // by literal: the last selection that did not want it
  int selection_ = 0;
  std::vector<int> slots_;  // a hash table of rows, at most a quarter full
  std::vector<int> holders_;
};

}  // namespace tway
