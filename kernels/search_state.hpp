// The state of the search that shrinks an array. It keeps no table of tuples.
//
// Primary: the cells, and extra weights on a few tuples. Derived, and exact between steps:
//  - the planes;
//  - the gaps, which are the tuples of the goal that no row holds;
//  - each cell's loss, the weight of the tuples through it that only its row holds.
// That is 16 bytes for each cell, with the best array and the tabu stamps. Changing a cell costs
// two scans of the row's tuples through it. Rows are valid at all times, so a tuple that a row
// gives up is a valid one, and the search never has to ask.
//
// The moves and the weighting follow FastCA (Lin et al., 2019) and its successors, which keep a
// counter for each tuple instead.
#pragma once

#include "kernels/programs.hpp"

namespace tway::kernels {

/// A list of weighted tuples. A record is the term, the weight, then the padded literals.
struct Records {
  static constexpr int kTerm = 0, kWeight = 1, kTuple = 2;
  int* data;
  int stride;

  TWAY_SHARED int* operator[](int record) const {
    return data + static_cast<std::size_t>(record) * stride;
  }
  TWAY_SHARED void copy(int record, const int* from) const {
    int* to = (*this)[record];
    for (int i = 0; i < stride; ++i) to[i] = from[i];
  }
};

/// A slot of the open-addressed table of extra weights. Key 0 marks an empty one.
struct WeightSlot {
  Word key;
  int extra;
  int record;
};

/// The best single-cell move towards one literal of one gap.
struct Candidate {
  std::int64_t score;
  std::uint32_t moved_at;
  int row;  ///< -1 if there is none
  Literal literal;
  int work;
  bool any_allowed;  ///< even if tabu
};

/// A row rewritten to hold a whole gap.
struct Trial {
  enum class Outcome : std::uint8_t { kValid, kBarred, kDeadEnd };
  std::int64_t score;
  int row;
  int work;
  Outcome outcome;
};

struct SortEntry {
  Word key;
  int record;
};

inline constexpr int kMaxCandidates = 64;
inline constexpr int kMaxTrials = 8;
/// The most words of rows that trials are chosen from, and the most rows that a drop is.
inline constexpr int kMaxTrialWords = 32, kDropWindow = 4096;
static_assert(kMaxTrialWords * (kWordBits + 1) <= kDropWindow, "they share `Search::row_losses`");

/// How the search picks and accepts moves.
struct Policy {
  int gaps_per_step;    ///< that single cells are tried for
  int trials;           ///< rows that the first of them is tried in whole
  int trial_words;      ///< of rows that those are chosen from
  int raises_per_1024;  ///< how many gaps gain weight in so many steps
  bool only_descends;
};

enum class Action : std::uint8_t { kPause, kDone, kStalled, kNeedsRoom, kDrop, kMove, kEdit };

struct SearchCounters {
  Count steps, moves, work;
  Count settled_work;  ///< `work` before the current step
  Count improved_at;   ///< the step of the last new best
  int rows, gaps, fresh_gaps, heavy;
  int best_rows, best_gaps, dirty_rows;
  int first_gap, candidates, trials;  ///< what this step looks at
  Candidate choice;                   ///< the best single cell
  int edit_row, edit_jobs;
  Cost edit_cost;
  int room_needed;
  bool edit_drops;
  Action action;
};

struct Search;

/// What only the host can do for a search. A search that has either runs on the CPU.
class SearchOracle {
 public:
  virtual ~SearchOracle() = default;
  /// Whether a complete row that passes the masks is valid.
  virtual bool accepts(const Literal* row) = 0;
  /// Fills the free cells, close to `preferred`; false if it finds no valid way to.
  virtual bool repair(Literal* row, const Literal* preferred, Random& random) = 0;
};

/// Stands in for the scan where planes are long: tells a `Bookkeeper` what an edit's jobs find.
class SearchLedger {
 public:
  virtual ~SearchLedger() = default;
  virtual void edit(const Search& search) = 0;
  virtual void renumber(const Literal* cells, int from, int to) = 0;
};

struct Search {
  Goal goal;
  Masks masks;
  Rarity rarity;
  Planes planes;
  ScanSpace space;
  Policy policy;
  Word seed;
  SearchOracle* oracle;
  SearchLedger* ledger;

  Cost height_cost;  ///< what long planes add to each job of an edit
  Count pause_at_work;
  Count stall_steps;  ///< give up after this many steps with no new best
  int target_rows;

  SearchCounters* counters;
  Literal* cells;         ///< [row][column]
  const Literal* locked;  ///< the same for the required rows, which come first
  int required_rows;
  std::size_t row_stride;  ///< of the tables that are [column][row]
  std::uint32_t* loss;     ///< [shard][column][row]; a loss is the sum of its shards
  int shards;
  std::uint32_t* moved_at;  ///< [column][row]: the step of the last change, or 0

  Records gaps, fresh_gaps;
  SortEntry* order;
  int gap_capacity;
  Records heavy;  ///< the tuples in `weights`
  WeightSlot* weights;
  int weight_slots;  ///< a power of two

  Literal* best;
  std::uint8_t* dirty;  ///< for each row, whether it may differ from `best`
  int* dirty_rows;

  Candidate* candidates;
  Trial* trials;
  Literal* trial_cells;  ///< for each trial, a row and then the columns that it has changed
  Count* row_losses;
  Literal* edited;  ///< the row being edited, as it will be
  ScanJob* jobs;

  [[nodiscard]] TWAY_SHARED Literal* row(int index) const {
    return cells + static_cast<std::size_t>(index) * goal.columns.count;
  }
  [[nodiscard]] TWAY_SHARED Literal* trial_row(int trial) const {
    return trial_cells + static_cast<std::size_t>(trial) * 2 * goal.columns.count;
  }
  [[nodiscard]] TWAY_SHARED std::size_t cell(int index, int column) const {
    return column * row_stride + index;
  }
  [[nodiscard]] TWAY_SHARED std::size_t shard_stride() const {
    return row_stride * goal.columns.count;
  }
  [[nodiscard]] TWAY_SHARED std::uint32_t loss_of(int index, int column) const {
    std::uint32_t sum = 0;
    for (int shard = 0; shard < shards; ++shard) {
      sum += loss[shard * shard_stride() + cell(index, column)];
    }
    return sum;
  }
  [[nodiscard]] TWAY_SHARED Literal locked_cell(int index, int column) const {
    if (index >= required_rows) return kFree;
    return locked[static_cast<std::size_t>(index) * goal.columns.count + column];
  }
  /// The slot that has this key, or the empty one where it belongs.
  [[nodiscard]] TWAY_SHARED WeightSlot& weight_slot(Word key) const {
    for (auto at = static_cast<int>(key >> 33);; ++at) {
      WeightSlot& slot = weights[at & (weight_slots - 1)];
      if (slot.key == key || slot.key == 0) return slot;
    }
  }
};

/// Turns what a scan or a ledger finds during an edit into losses and gaps. `Sums::add` adds to
/// this shard of the losses, and `Sums::claim` to a counter that all workers share.
template <class Sums>
class Bookkeeper {
 public:
  static constexpr bool kWantsNone = true, kWantsOnce = true, kCounts = false;

  TWAY_SHARED Bookkeeper(const Search& search, int shard)
      : search_(search),
        loss_(search.loss + shard * search.shard_stride()),
        row_(search.counters->edit_row),
        weighted_(search.counters->heavy != 0) {}

  /// No row but the edited one holds the tuple.
  TWAY_SHARED void none(const ScanJob& job, const Literal* tuple, int size) const {
    const int weight = charge(job, tuple, size, row_, job.tag);
    if (job.tag > 0) return;
    int* gap = search_.fresh_gaps[Sums::claim(&search_.counters->fresh_gaps, 1)];
    gap[Records::kTerm] = job.term;
    gap[Records::kWeight] = weight;
    // In rising order, so that the record does not depend on what found the tuple.
    for (int i = 0; i < search_.goal.width; ++i) {
      int place = i < size ? 0 : i;
      for (int j = 0; i < size && j < size; ++j) place += tuple[j] < tuple[i] ? 1 : 0;
      gap[Records::kTuple + place] = i < size ? tuple[i] : search_.goal.padding;
    }
  }

  /// One other row holds it.
  TWAY_SHARED void once(const ScanJob& job, const Literal* tuple, int size, int row) const {
    charge(job, tuple, size, row, -job.tag);
  }

 private:
  TWAY_SHARED int charge(const ScanJob& job, const Literal* tuple, int size, int row,
                         int sign) const {
    const int weight =
        search_.rarity.weight(tuple, size) +
        (weighted_ ? search_.weight_slot(tuple_key(job.term, tuple, size)).extra : 0);
    for (int i = 0; i < size; ++i) {
      Sums::add(&loss_[search_.cell(row, search_.goal.columns.of[tuple[i]])],
                static_cast<std::uint32_t>(sign * weight));
    }
    return weight;
  }

  const Search& search_;
  std::uint32_t* loss_;
  int row_;
  bool weighted_;
};

}  // namespace tway::kernels
