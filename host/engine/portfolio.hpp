// The searches of one job, which are its lanes.
//
// Where a scan is too small to share among cores, a search that has slowed down is copied, and the
// copies race with their own seeds and policies. They meet after each slice of work, and a lane
// that has fallen behind takes up the leader's state. The work done decides how many there are, so
// cores change only the time. A lane that comes from another starter is left alone until it is far
// behind.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/devices.hpp"
#include "engine/shrinker.hpp"

namespace tway {

class Portfolio {
 public:
  struct Setup {
    Executors executors;
    kernels::Word seed = 0;
    int max_workers = 1;
    std::optional<bool> counts_tuples{};
  };

  /// `gaps` are the tuples that the grid lacks. Throws `std::bad_alloc` if a search does not fit.
  Portfolio(Problem& problem, const Census& census, Monitor& monitor, const Setup& setup,
            Grid& grid, const std::vector<int>& gaps);
  Portfolio(Problem& problem, const Census& census, Monitor& monitor, const Setup& setup,
            const PortfolioState& state);

  /// The most rows that `add` takes.
  [[nodiscard]] int rows_worth_adding() const;
  /// Gives a complete array the place of the lane that is furthest behind, or a new one.
  void add(Grid& grid);

  /// The searches, set to pause after their next slice, or, if there is one, after `most_work`.
  std::span<const kernels::Search> begin_slice(std::uint64_t most_work, int target_rows);
  /// False if a search has had to make room. Then `searches` must be run again.
  bool end_slice();
  [[nodiscard]] std::span<const kernels::Search> searches() const { return searches_; }
  [[nodiscard]] bool is_between_slices() const { return totals_.slice_left == 0; }
  /// Between slices: lets lanes catch up, and adds more.
  void regroup();
  /// After a run that was cut short.
  void read_counters();

  /// Whether the searches run side by side, each on one worker, and only ever to a slice's end.
  [[nodiscard]] bool races() const { return races_; }
  [[nodiscard]] kernels::Executor& executor() const { return *executor_; }
  [[nodiscard]] const Shrinker& leader() const { return *lanes_[leading()].shrinker; }
  [[nodiscard]] std::uint64_t work() const;
  [[nodiscard]] std::uint64_t moves() const;
  /// The fewest steps that any lane has taken since its last best array.
  [[nodiscard]] std::uint64_t idle_steps() const;
  /// Whether it is still only trying to cover more with too few rows.
  [[nodiscard]] bool descends() const { return totals_.descending; }
  [[nodiscard]] PortfolioState state() const;

 private:
  struct Lane {
    std::unique_ptr<Workspace> workspace;
    std::unique_ptr<Shrinker> shrinker;
    int origin = 0;  ///< the same for lanes that come from one array
  };

  void choose_way(int rows);
  Lane make_lane(Grid& grid, const std::vector<int>& gaps, const SearchSnapshot* snapshot);
  Lane make_lane(const SearchSnapshot& snapshot);
  void put(std::size_t place, Lane lane);
  [[nodiscard]] std::size_t leading() const;
  [[nodiscard]] std::size_t lanes_wanted() const;

  Problem& problem_;
  const Census& census_;
  Monitor& monitor_;
  Setup setup_;
  kernels::Executor* executor_ = nullptr;
  bool races_ = false, counts_tuples_ = false;
  PortfolioTotals totals_;
  kernels::Count slice_end_ = 0;  ///< in the first lane's work
  std::vector<Lane> lanes_;
  std::vector<kernels::Search> searches_;
};

}  // namespace tway
