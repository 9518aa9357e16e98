// Adding a column with no table. The first rows take random values, the scan lists the few tuples
// that are then still missing, and the score kernel lets each other row choose from that list.
// Early rows gain little from choosing, so this costs few rows, and wide arrays are many times as
// quick.
#pragma once

#include "engine/build.hpp"
#include "engine/missing_list.hpp"

namespace tway {

class ListGrowth {
 public:
  explicit ListGrowth(Build& build);

  /// The share of the rows that take random values, unless the list would be too long. A tenth
  /// more halves the time on wide models, for about 1% more rows.
  static constexpr double kRandomShare = 0.4;

  /// Without the random start, the rows are those that a table would give.
  void add_column(int column, bool starts_at_random);

 private:
  void shuffle_rows();
  void fill_at_random(int column, int rows);
  void collect(int column, std::size_t room);
  int widen_by_scans(int column, int first_row);
  std::size_t widen(int column, int first_row);
  void place(int column);
  [[nodiscard]] std::size_t affordable(std::size_t wanted) const;

  Build& build_;
  kernels::Executor& executor_;
  MissingList list_;
  std::size_t room_ = 4096;
  std::vector<std::size_t> value_ends_;  ///< where each value's tuples end in the list
  kernels::Planes planes_{};
  kernels::Buffer<kernels::Chunk> chunks_{executor_};
  kernels::Buffer<std::uint16_t> listed_{executor_};
  kernels::Buffer<kernels::Word> holders_{executor_}, held_{executor_}, open_{executor_};
  kernels::Buffer<kernels::ValueScore> values_{executor_};
  kernels::Buffer<kernels::Count> gains_{executor_};
  kernels::Buffer<int> choices_{executor_};
  kernels::Buffer<Literal> row_{executor_};
};

}  // namespace tway
