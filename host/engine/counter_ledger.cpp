#include "engine/counter_ledger.hpp"

#include "kernels/cpu/sums.hpp"

namespace tway {

CounterLedger::CounterLedger(const Problem& problem, const kernels::Search& search, int rows,
                             Monitor& monitor)
    : tuple_(problem.tables.width) {
  for (int term = 0; term < std::ssize(problem.tables.terms); ++term) {
    auto& [index, holders] = terms_.emplace_back(TupleIndex(problem, term), std::vector<Holders>());
    holders.resize(index.size());
    for (int row = 0; row < rows; ++row) {
      if (row % 256 == 0) monitor.poll();
      for (const TupleIndex::Rank rank : index.ranks(search.row(row))) {
        ++holders[rank].count;
        holders[rank].rows ^= row;
      }
    }
    for (TupleIndex::Rank rank = 0; rank < holders.size(); ++rank) {
      if (rank % (1 << 20) == 0) monitor.poll();
      if (holders[rank].count != 1) continue;
      index.unrank(rank, tuple_.data());
      if (search.goal.is_repeat(term, tuple_.data())) continue;
      for (const Literal literal : std::span(tuple_).first(index.strength())) {
        search.loss[search.cell(static_cast<int>(holders[rank].rows),
                                problem.layout.column_of(literal))] +=
            search.rarity.weight(tuple_.data(), index.strength());
      }
    }
  }
}

void CounterLedger::edit(const kernels::Search& search) {
  const kernels::Bookkeeper<kernels::CpuSums> bookkeeper(search, 0);
  const int row = search.counters->edit_row;
  for (const kernels::ScanJob& job : std::span(search.jobs, search.counters->edit_jobs)) {
    auto& [index, holders] = terms_[job.term];
    const std::span<TupleIndex::Rank> ranks = index.ranks(job);
    // The cache misses overlap only in a loop with no branch, so the few rare tuples come after.
    std::size_t rare = 0;
    const std::uint32_t own = job.tag > 0 ? 1 : 0;
    for (const TupleIndex::Rank rank : ranks) {
      holders[rank].count += job.tag;
      holders[rank].rows ^= row;
      ranks[rare] = rank;
      rare += holders[rank].count - own <= 1 ? 1 : 0;
    }
    for (const TupleIndex::Rank rank : ranks.first(rare)) {
      index.unrank(rank, tuple_.data());
      if (search.goal.is_repeat(job.term, tuple_.data())) continue;
      if (holders[rank].count == own) {
        bookkeeper.none(job, tuple_.data(), index.strength());
      } else {
        bookkeeper.once(job, tuple_.data(), index.strength(),
                        static_cast<int>(holders[rank].rows ^ own * row));
      }
    }
  }
}

void CounterLedger::renumber(const Literal* cells, int from, int to) {
  for (auto& [index, holders] : terms_) {
    for (const TupleIndex::Rank rank : index.ranks(cells)) holders[rank].rows ^= from ^ to;
  }
}

}  // namespace tway
