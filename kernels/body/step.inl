// The search step. With no gap left it keeps the array and drops the cheapest row. Otherwise it
// changes the cell that covers a gap for the best gain minus loss, or, where no single cell will
// do, writes a whole gap into a row and repairs the row.

/// Each decision of a step draws from its own stream.
enum class Draw : std::uint8_t { kPlan, kAccept, kRaise, kWindow, kFirstTrial };

TWAY_KERNEL Random step_random(const Search& search, Draw draw, int offset = 0) {
  return Random(search.seed + search.counters->steps * 64 + static_cast<int>(draw) + offset);
}

TWAY_KERNEL void keep_best(const Search& search) {
  SearchCounters& counters = *search.counters;
  const int columns = search.goal.columns.count;
  for (int i = 0; i < counters.dirty_rows; ++i) {
    const int row = search.dirty_rows[i];
    search.dirty[row] = 0;
    Literal* best = search.best + static_cast<std::size_t>(row) * columns;
    for (int column = 0; column < columns; ++column) best[column] = search.row(row)[column];
  }
  counters.dirty_rows = 0;
  counters.best_rows = counters.rows;
  counters.best_gaps = counters.gaps;
  counters.improved_at = counters.steps;
}

TWAY_KERNEL Action plan_step(const Search& search) {
  SearchCounters& counters = *search.counters;
  counters.settled_work = counters.work;
  const bool fewer_rows = counters.gaps == 0 && counters.rows < counters.best_rows;
  if (fewer_rows || counters.gaps < counters.best_gaps) keep_best(search);
  if (counters.gaps == 0 && counters.rows <= search.target_rows) return Action::kDone;
  if (counters.steps - counters.improved_at >= search.stall_steps) return Action::kStalled;
  if (counters.work >= search.pause_at_work) return Action::kPause;
  ++counters.steps;
  if (counters.gaps == 0) return Action::kDrop;

  Random random = step_random(search, Draw::kPlan);
  counters.first_gap = random.below(counters.gaps);
  counters.candidates = least(least(search.policy.gaps_per_step, counters.gaps) * search.goal.width,
                              int{kMaxCandidates});
  return random.below(1024) < search.policy.force_per_1024 ? Action::kForce : Action::kMove;
}

/// A tall array has cheap rows everywhere, so a window of them is enough to choose from.
template <class Team>
TWAY_KERNEL void plan_drop(Team& team, const Search& search) {
  SearchCounters& counters = *search.counters;
  const int columns = search.goal.columns.count;
  const int droppable = counters.rows - search.required_rows;
  const int window = least(droppable, int{kDropWindow});
  const int first =
      search.required_rows + step_random(search, Draw::kWindow).below(droppable - window + 1);
  team.each(window, [&](int i) {
    Count loss = 0;
    for (int column = 0; column < columns; ++column) loss += search.loss_of(first + i, column);
    search.row_losses[i] = loss;
  });
  team.once([&] {
    int cheapest = 0;
    for (int i = 1; i < window; ++i) {
      if (search.row_losses[i] <= search.row_losses[cheapest]) cheapest = i;
    }
    for (int column = 0; column < columns; ++column) search.edited[column] = kFree;
    counters.edit_row = first + cheapest;
    counters.edit_drops = true;
    counters.action = Action::kEdit;
    counters.work += static_cast<Count>(window) * columns;
  });
}

/// The rows of a word that hold all of a tuple but the literal at `skip`.
TWAY_KERNEL Word nearly_holding(const Word* planes, const Literal* tuple, int size, int skip) {
  Word rows = ~planes[tuple[skip]];
  for (int i = 0; i < size - 1; ++i) rows &= planes[tuple[i + (i >= skip ? 1 : 0)]];
  return rows;
}

/// The rows that one change would make hold a gap, with what that change would gain.
class NearRows {
 public:
  TWAY_KERNEL NearRows(const Search& search, const Literal* tuple, int position) {
    const int all_words = words_for(search.counters->rows);
    const bool window = all_words > kMaxWords;
    int word = window ? step_random(search, Draw::kWindow).below(all_words) : 0;
    for (; seen_ < least(all_words, int{kMaxSeen}) && words_ < kMaxWords; ++seen_) {
      const Word* planes = search.planes.block(word);
      const Word near =
          planes[search.goal.padding] & nearly_holding(planes, tuple, search.goal.width, position);
      if (rows_ + count_bits(near) > kMaxRows) break;
      near_[words_] = near;
      word_[words_] = word;
      first_[words_] = rows_;
      words_ += near != 0 ? 1 : 0;
      rows_ += count_bits(near);
      if (++word == all_words) word = 0;
    }
    for (int i = 0; i < rows_; ++i) gain_[i] = 0;
  }

  TWAY_KERNEL void add_gains(const Search& search, Literal literal) {
    const int width = search.goal.width;
    for (int index = 0, gaps = rows_ == 0 ? 0 : search.counters->gaps; index < gaps; ++index) {
      const int* gap = search.gaps[index];
      const Literal* tuple = gap + Records::kTuple;
      int position = -1;
      for (int i = 0; i < width; ++i) position = tuple[i] == literal ? i : position;
      if (position < 0) continue;
      for (int i = 0; i < words_; ++i) {
        Word rows =
            near_[i] & nearly_holding(search.planes.block(word_[i]), tuple, width, position);
        for (; rows != 0; rows &= rows - 1) {
          gain_[first_[i] + count_bits(near_[i] & ~rows & (rows - 1))] += gap[Records::kWeight];
        }
      }
    }
  }

  template <class Visit>
  TWAY_KERNEL void for_each(const Visit& visit) const {
    for (int i = 0, index = 0; i < words_; ++i) {
      for (Word rows = near_[i]; rows != 0; rows &= rows - 1) {
        visit(word_[i] * kWordBits + lowest_bit(rows), gain_[index++]);
      }
    }
  }

  [[nodiscard]] TWAY_KERNEL int words_seen() const { return seen_; }

 private:
  // These bound a step's cost on tall arrays, where walking whole planes would be quadratic.
  static constexpr int kMaxSeen = 1024, kMaxWords = 64, kMaxRows = 512;
  int seen_ = 0, words_ = 0, rows_ = 0;
  Word near_[kMaxWords];
  int word_[kMaxWords], first_[kMaxWords], gain_[kMaxRows];
};

/// Of two equal scores, the cell that has been left alone for longer is the better.
TWAY_KERNEL bool beats(std::int64_t score, std::uint32_t moved_at, const Candidate& best) {
  return best.row < 0 || score > best.score || (score == best.score && moved_at < best.moved_at);
}

TWAY_KERNEL Candidate find_candidate(const Search& search, int index) {
  const SearchCounters& counters = *search.counters;
  const int position = index % search.goal.width;
  const int gap = (counters.first_gap + index / search.goal.width) % counters.gaps;
  const Literal* tuple = search.gaps[gap] + Records::kTuple;
  Candidate best{0, 0, -1, tuple[position], 0, false};
  if (best.literal == search.goal.padding) return best;

  const int column = search.goal.columns.of[best.literal];
  const auto now = static_cast<std::uint32_t>(counters.steps);
  NearRows near(search, tuple, position);
  near.add_gains(search, best.literal);
  near.for_each([&](int row, int gain) TWAY_LAMBDA {
    const std::int64_t score = std::int64_t{gain} - search.loss_of(row, column);
    if (best.row >= 0 && score < best.score) return;
    const std::uint32_t moved_at = search.moved_at[search.cell(row, column)];
    if (!beats(score, moved_at, best) || search.locked_cell(row, column) != kFree ||
        !search.masks.allows(search.goal.columns, search.row(row), best.literal)) {
      return;
    }
    best.any_allowed = true;
    if (moved_at != 0 && now - moved_at <= static_cast<std::uint32_t>(search.policy.tabu_steps)) {
      return;
    }
    best.score = score;
    best.moved_at = moved_at;
    best.row = row;
  });
  best.words_seen = near.words_seen();
  return best;
}

TWAY_KERNEL bool accepts(const Search& search, std::int64_t score) {
  if (!search.policy.anneals || score >= 0) return true;
  return -score <= kWorseningSteps &&
         step_random(search, Draw::kAccept).next() >> 32 < search.policy.accept[-score - 1];
}

TWAY_KERNEL Action choose_move(const Search& search) {
  SearchCounters& counters = *search.counters;
  Candidate best = search.candidates[0];
  bool first_gap_in_reach = false;
  for (int i = 0; i < counters.candidates; ++i) {
    const Candidate& candidate = search.candidates[i];
    counters.work += 60 + (counters.gaps + candidate.words_seen) * search.goal.width;
    first_gap_in_reach |= i < search.goal.width && candidate.any_allowed;
    if (candidate.row >= 0 && beats(candidate.score, candidate.moved_at, best)) best = candidate;
  }
  if (!first_gap_in_reach) return Action::kForce;
  if (best.row < 0 || !accepts(search, best.score)) return Action::kPause;

  const Literal* cells = search.row(best.row);
  for (int column = 0; column < search.goal.columns.count; ++column) {
    search.edited[column] = cells[column];
  }
  search.edited[search.goal.columns.of[best.literal]] = best.literal;
#ifndef __CUDA_ARCH__
  if (search.oracle != nullptr && !search.oracle->accepts(search.edited)) return Action::kForce;
#endif
  counters.edit_row = best.row;
  counters.edit_drops = false;
  return Action::kEdit;
}

TWAY_KERNEL Trial try_forcing(const Search& search, int index) {
  const Columns& columns = search.goal.columns;
  Random random = step_random(search, Draw::kFirstTrial, index);
  const int row = random.below(search.counters->rows);
  const Literal* before = search.row(row);
  Literal* cells = search.trial_cells + static_cast<std::size_t>(index) * columns.count;
  for (int column = 0; column < columns.count; ++column) {
    cells[column] = search.locked_cell(row, column);
  }
  const int* gap = search.gaps[search.counters->first_gap];
  for (int i = 0; i < search.goal.terms[gap[Records::kTerm]].strength; ++i) {
    const Literal literal = gap[Records::kTuple + i];
    Literal& cell = cells[columns.of[literal]];
    if (cell != literal && (cell != kFree || !search.masks.allows(columns, cells, literal))) {
      return {0, -1};
    }
    cell = literal;
  }
  if (search.oracle == nullptr) search.masks.complete(columns, cells, before, random);
#ifndef __CUDA_ARCH__
  if (search.oracle != nullptr && !search.oracle->repair(cells, before, random)) return {0, -1};
#endif
  Trial trial{0, row};
  for (int column = 0; column < columns.count; ++column) {
    if (cells[column] != before[column]) trial.loss += search.loss_of(row, column);
  }
  return trial;
}

TWAY_KERNEL Action choose_trial(const Search& search) {
  SearchCounters& counters = *search.counters;
  const int columns = search.goal.columns.count;
  counters.work += static_cast<Count>(kTrials) * columns * (search.oracle == nullptr ? 15 : 120);
  int best = -1;
  for (int i = 0; i < kTrials; ++i) {
    const Trial& trial = search.trials[i];
    if (trial.row >= 0 && (best < 0 || trial.loss < search.trials[best].loss)) best = i;
  }
  if (best < 0) return Action::kPause;
  const int gain = search.gaps[counters.first_gap][Records::kWeight];
  if (counters.best_gaps != 0 && !accepts(search, gain - search.trials[best].loss)) {
    return Action::kPause;
  }
  const Literal* cells = search.trial_cells + static_cast<std::size_t>(best) * columns;
  for (int column = 0; column < columns; ++column) search.edited[column] = cells[column];
  counters.edit_row = search.trials[best].row;
  counters.edit_drops = false;
  return Action::kEdit;
}

TWAY_KERNEL void end_step(const Search& search) {
  const SearchCounters& counters = *search.counters;
  Random random = step_random(search, Draw::kRaise);
  if (counters.gaps == 0 || random.below(1024) >= search.policy.raise_per_1024) return;
  raise_weight(search, search.gaps[random.below(counters.gaps)]);
}

/// Steps until `counters.action` is `kPause`, `kDone`, `kStalled` or `kNeedsRoom`. After the last,
/// the next run takes up the same edit again.
template <class Team>
TWAY_KERNEL void run_program(Team& team, const Search& search) {
  SearchCounters& counters = *search.counters;
  for (bool resumes = counters.action == Action::kNeedsRoom;; resumes = false) {
    if (!resumes) {
      team.once([&] { counters.action = plan_step(search); });
      if (counters.action <= Action::kStalled) return;
    }
    if (counters.action == Action::kDrop) plan_drop(team, search);
    if (counters.action == Action::kMove) {
      team.each(counters.candidates,
                [&](int i) { search.candidates[i] = find_candidate(search, i); });
      team.once([&] { counters.action = choose_move(search); });
    }
    if (counters.action == Action::kForce) {
      team.each(kTrials, [&](int i) { search.trials[i] = try_forcing(search, i); });
      team.once([&] { counters.action = choose_trial(search); });
    }
    if (counters.action == Action::kPause) continue;
    apply_edit(team, search);
    if (counters.action == Action::kNeedsRoom) return;
    team.once([&] { end_step(search); });
  }
}
