// For tall arrays, whose planes are long and nearly empty: each tuple's number of holders, and the
// XOR of their row numbers, which is the holder when there is one. Eight bytes a tuple. An edit
// finds exactly what the scan would, so the choice between them changes only the time.
#pragma once

#include <vector>

#include "engine/monitor.hpp"
#include "engine/tuple_index.hpp"

namespace tway {

class CounterLedger final : public kernels::SearchLedger {
 public:
  static constexpr double kBytesPerTuple = 8;

  /// Counts the search's first `rows` rows, and adds their losses to its table.
  CounterLedger(const Problem& problem, const kernels::Search& search, int rows, Monitor& monitor);

  void edit(const kernels::Search& search) override;
  void renumber(const Literal* cells, int from, int to) override;

 private:
  struct Holders {
    std::uint32_t count = 0, rows = 0;
  };
  struct TermCounters {
    TupleIndex index;
    std::vector<Holders> holders;
  };

  std::vector<TermCounters> terms_;
  std::vector<Literal> tuple_;
};

}  // namespace tway
