// Owns the state of one search (kernels/search_state.hpp) in an executor's memory.
#pragma once

#include <memory>
#include <vector>

#include "engine/census.hpp"
#include "engine/checkpoint.hpp"
#include "engine/counter_ledger.hpp"
#include "engine/monitor.hpp"
#include "engine/workspace.hpp"

namespace tway {

class Shrinker {
 public:
  struct Setup {
    bool counts_tuples = false;  ///< use a `CounterLedger`; needs an executor on the host
    int first_rows = 0;          ///< of the job, which decide what a move counts for
    int max_workers = 1;
    bool weighs_rarity = true;
    const SearchSnapshot* snapshot = nullptr;  ///< to go on from; the grid has its cells
  };

  /// `gaps` are the tuples that the grid lacks, as `kernels::Records`. The grid has no free cell.
  Shrinker(Problem& problem, const Census& census, Workspace& workspace, Monitor& monitor,
           Grid& grid, const std::vector<int>& gaps, const Setup& setup);

  /// Whether counters should be quicker than scans.
  static bool suits_counters(const Problem& problem, const Census& census, int rows);
  /// About how many bytes it takes, besides counters.
  static double bytes(const Problem& problem, int rows, int shards);

  /// What to give the executor. The caller sets its seed, policy and limits, and calls `collect`
  /// after.
  kernels::Search& search() { return search_; }
  [[nodiscard]] const kernels::Search& search() const { return search_; }
  /// Reads the outcome of a run, and makes room if the search asked for it. False if it did.
  bool collect();
  void read_counters();
  /// For a caller that chooses the moves itself, and sets no policy or limit. Only on the host.
  void set_cell(int row, Literal literal);

  [[nodiscard]] const kernels::SearchCounters& counters() const { return counters_; }
  /// The best array at the last `collect`, row after row.
  [[nodiscard]] std::span<const Literal> best() const;
  [[nodiscard]] SearchSnapshot snapshot() const;

 private:
  void restore(const SearchSnapshot& snapshot);
  void reserve_gaps(int capacity, const std::vector<int>& gaps);
  void sweep(const Census& census, Monitor& monitor);

  const Problem& problem_;
  Workspace& workspace_;
  kernels::Executor& executor_;
  kernels::Search search_{};
  kernels::SearchCounters counters_{};
  int weighed_rows_ = 0;
  std::vector<Literal> best_on_host_;
  std::unique_ptr<CounterLedger> ledger_;

  kernels::Buffer<kernels::SearchCounters> device_counters_{executor_};
  kernels::Buffer<kernels::Word> planes_{executor_};
  kernels::Buffer<Literal> cells_{executor_}, locked_{executor_}, best_{executor_},
      trial_cells_{executor_}, edited_{executor_};
  kernels::Buffer<std::uint32_t> loss_{executor_}, moved_at_{executor_};
  kernels::Buffer<int> gaps_{executor_}, fresh_gaps_{executor_}, heavy_{executor_},
      rarities_{executor_}, dirty_rows_{executor_};
  kernels::Buffer<kernels::SortEntry> order_{executor_};
  kernels::Buffer<kernels::WeightSlot> weights_{executor_};
  kernels::Buffer<std::uint8_t> dirty_{executor_};
  kernels::Buffer<kernels::Candidate> candidates_{executor_};
  kernels::Buffer<kernels::Trial> trials_{executor_};
  kernels::Buffer<kernels::Count> row_losses_{executor_};
  kernels::Buffer<kernels::ScanJob> jobs_{executor_};
};

}  // namespace tway
