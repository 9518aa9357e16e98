#include "verify/walk.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "verify/pair_check.hpp"

namespace tway::verifier {
namespace {

// Deeper sharing balances the threads better, but each of them repeats all the work above it.
std::size_t sharing_depth(const GoalTerm& term) {
  return std::min<std::size_t>((term.slots.size() - 1) / 2, 3);
}

// Orders as the walk does.
struct Example {
  std::size_t term = 0;
  std::vector<Literal> literals;
  auto operator<=>(const Example&) const = default;
};

struct Tally {
  std::uint64_t covered = 0;
  std::uint64_t missing = 0;
  std::vector<Example> examples;
};

// One thread's walk.
class Walker {
 public:
  Walker(const WalkInput& input, const Crew& crew, Oracle& oracle,
         std::atomic<std::uint64_t>& tickets)
      : input_(input), crew_(crew), oracle_(oracle), tickets_(tickets), pairs_(input.table) {}

  Tally run() && {
    for (const GoalTerm& term : input_.goal) {
      term_ = &term;
      sharing_depth_ = sharing_depth(term);
      levels_.resize(term.slots.size());
      Level& root = levels_.front();
      root.open = term.wanted;
      root.rivals.clear();
      for (const GoalTerm& earlier : input_.goal.first(term_number())) {
        if (earlier.slots.size() == term.slots.size()) root.rivals.push_back(&earlier);
      }
      if (term.slots.size() > 1) {
        fill_slot(0, input_.rows);
      } else if (claim()) {
        count_last_slot(input_.rows);
      }
    }
    return std::move(tally_);
  }

 private:
  // What goes with the prefix of one length.
  struct Level {
    Literals open;
    // Earlier terms that admit the prefix. A tuple that one of them asks for is counted there.
    std::vector<const GoalTerm*> rivals;
    Literals open_later;  // those of `open` that may follow the column in hand
    RowsByValue by_value;
  };

  [[nodiscard]] std::size_t term_number() const { return term_ - input_.goal.data(); }
  [[nodiscard]] bool wants_examples() const { return tally_.examples.size() < input_.max_examples; }

  // Every thread meets the same subtrees in the same order, and exactly one of them gets true.
  bool claim() {
    if (ticket_ < ++subtrees_met_) ticket_ = ++tickets_;
    return ticket_ == subtrees_met_;
  }

  // Tries each open literal, from place `from` on, in the next slot, which is not the last.
  void fill_slot(std::size_t from, Rows rows) {
    const std::size_t depth = prefix_.size();
    const GoalTerm::Slot& slot = term_->slots[depth];
    Level& level = levels_[depth];
    level.open_later = level.open;
    if (slot.ends_factor) level.open_later.erase(term_->factors[slot.factor].wanted);
    std::size_t first_not_erased = from;

    // With two slots to go, both of one factor, the tuples are the pairs of open literals.
    const bool tries_pairs = depth + 2 == term_->slots.size() && !slot.ends_factor &&
                             level.rivals.empty() && !level.open.empty();
    std::uint64_t open_left = level.open.count();
    if (tries_pairs) pairs_.start(rows, level.open);

    for (std::size_t place = from; place < slot.end; ++place) {
      crew_.throw_if_stopping();
      if (rows.empty() && level.rivals.empty() && place >= term_->free_from) {
        if (depth > sharing_depth_ || claim()) count_all_missing(place);
        return;
      }
      const Column column = term_->columns[place];
      const Range range = input_.layout.range(column);
      const std::uint64_t open_here = level.open.count(range);
      open_left -= open_here;
      if (depth == sharing_depth_ && !claim()) continue;
      if (tries_pairs && pairs_.meets_all_later(range)) {
        tally_.covered += open_here * open_left;  // nearly all of a complete array is counted here
        continue;
      }

      for (; first_not_erased <= place; ++first_not_erased) {
        level.open_later.erase(input_.layout.range(term_->columns[first_not_erased]));
      }
      input_.table.split(rows, column, level.by_value);
      for (Literal literal = range.begin; literal < range.end; ++literal) {
        if (!level.open.contains(literal)) continue;
        prefix_.push_back(literal);
        enter(place, level.by_value.with(literal - range.begin));
        prefix_.pop_back();
      }
    }
  }

  // Sets up the level of a prefix whose last literal is from `place`, and counts all below it.
  void enter(std::size_t place, Rows rows) {
    const std::size_t depth = prefix_.size();
    const Level& parent = levels_[depth - 1];
    Level& level = levels_[depth];
    level.rivals.clear();
    for (const GoalTerm* rival : parent.rivals) {
      if (rival->admits(prefix_)) level.rivals.push_back(rival);
    }
    level.open = parent.open_later;
    const Range group = input_.layout.group(term_->columns[place]);
    if (!group.empty()) oracle_.erase_known_impossible(prefix_, level.open);

    if (depth + 1 == term_->slots.size()) {
      count_last_slot(rows);
      return;
    }
    if (!group.empty()) {
      unheld_.assign(level.open, group);
      input_.table.erase_held(rows, unheld_);
      level.open.erase(oracle_.impossible(prefix_, unheld_));
    }
    fill_slot(term_->place_after(depth - 1, place), rows);
  }

  // Here alone `open` may still have impossible literals; no valid row holds those.
  void count_last_slot(Rows rows) {
    Level& level = levels_.back();
    Literals& open = level.open;
    for (const GoalTerm* rival : level.rivals) rival->erase_completions(prefix_, open);
    const std::uint64_t asked = open.count();
    input_.table.erase_held(rows, open);
    tally_.covered += asked - open.count();
    if (open.empty()) return;
    if (!prefix_.empty()) open.erase(oracle_.impossible(prefix_, open));
    tally_.missing += open.count();
    if (!wants_examples()) return;
    open.for_each([&](Literal literal) {
      prefix_.push_back(literal);
      add_example();
      prefix_.pop_back();
    });
  }

  // No row holds the prefix and only free columns are left, so every ending is missing.
  void count_all_missing(std::size_t from) {
    const GoalTerm::Slot& slot = term_->slots[prefix_.size()];
    tally_.missing += slot.ways[from - slot.begin];
    add_endings_as_examples(from);
  }

  void add_endings_as_examples(std::size_t from) {
    const std::size_t depth = prefix_.size();
    for (std::size_t place = from; place < term_->slots[depth].end && wants_examples(); ++place) {
      const Range range = input_.layout.range(term_->columns[place]);
      for (Literal literal = range.begin; literal < range.end; ++literal) {
        if (!term_->wanted.contains(literal)) continue;
        prefix_.push_back(literal);
        if (prefix_.size() == term_->slots.size()) {
          add_example();
        } else {
          add_endings_as_examples(term_->place_after(depth, place));
        }
        prefix_.pop_back();
      }
    }
  }

  void add_example() {
    if (wants_examples()) tally_.examples.push_back({.term = term_number(), .literals = prefix_});
  }

  const WalkInput& input_;
  const Crew& crew_;
  Oracle& oracle_;
  std::atomic<std::uint64_t>& tickets_;
  std::uint64_t ticket_ = 0;
  std::uint64_t subtrees_met_ = 0;

  const GoalTerm* term_ = nullptr;
  std::size_t sharing_depth_ = 0;
  std::vector<Literal> prefix_;
  std::vector<Level> levels_;  // by the length of the prefix
  Literals unheld_;
  PairCheck pairs_;
  Tally tally_;
};

}  // namespace

Coverage count_coverage(const WalkInput& input, Crew& crew, std::span<Oracle> oracles) {
  std::atomic<std::uint64_t> tickets = 0;
  std::vector<Tally> tallies(crew.size());
  crew.run(
      [&](int worker) { tallies[worker] = Walker(input, crew, oracles[worker], tickets).run(); });

  // Each thread has kept its own first examples, so the first of all are among them.
  Coverage coverage;
  std::vector<Example> examples;
  for (const Tally& tally : tallies) {
    coverage.covered += tally.covered;
    coverage.missing += tally.missing;
    examples.insert(examples.end(), tally.examples.begin(), tally.examples.end());
  }
  std::ranges::sort(examples);
  examples.resize(std::min(examples.size(), input.max_examples));
  for (const Example& example : examples) {
    std::vector<Cell>& cells = coverage.examples.emplace_back();
    for (const Literal literal : example.literals) cells.push_back(input.layout.cell(literal));
    std::ranges::sort(cells);
  }
  return coverage;
}

}  // namespace tway::verifier
