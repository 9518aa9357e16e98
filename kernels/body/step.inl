// The search step. With no gap left it keeps the array and drops the cheapest row. Otherwise it
// takes the move towards a gap, of one cell or of several, with the best gain minus loss.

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

  counters.first_gap = step_random(search, Draw::kPlan).below(counters.gaps);
  counters.candidates = least(least(search.policy.gaps_per_step, counters.gaps) * search.goal.width,
                              int{kMaxCandidates});
  return Action::kMove;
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

/// Leaves the best single-cell move in `edited`. There is none if the first gap is out of reach,
/// or the easy gaps would have all the steps.
TWAY_KERNEL void choose_cell(const Search& search) {
  SearchCounters& counters = *search.counters;
  Candidate& best = counters.choice = search.candidates[0];
  bool first_gap_in_reach = false;
  for (int i = 0; i < counters.candidates; ++i) {
    const Candidate& candidate = search.candidates[i];
    counters.work += 60 + counters.gaps * search.goal.width + candidate.work;
    first_gap_in_reach |= i < search.goal.width && candidate.any_allowed;
    if (candidate.row >= 0 && beats(candidate.score, candidate.moved_at, best)) best = candidate;
  }
  if (!first_gap_in_reach) best.row = -1;
  if (best.row < 0) return;
  const Literal* cells = search.row(best.row);
  for (int column = 0; column < search.goal.columns.count; ++column) {
    search.edited[column] = cells[column];
  }
  search.edited[search.goal.columns.of[best.literal]] = best.literal;
  if (!oracle_accepts(search, search.edited)) best.row = -1;
}

/// The best trial, or -1. The oracle is slow, so it is asked only when no other move is left.
TWAY_KERNEL int choose_trial(const Search& search) {
  SearchCounters& counters = *search.counters;
  int best = -1;
  for (int i = 0; i < counters.trials; ++i) {
    const Trial& trial = search.trials[i];
    counters.work += trial.work;
    if (trial.outcome != Trial::Outcome::kValid) continue;
    if (best < 0 || trial.score > search.trials[best].score) best = i;
  }
  Trial& first = search.trials[0];
  if (best >= 0 || counters.choice.row >= 0 || counters.trials == 0 ||
      first.outcome != Trial::Outcome::kDeadEnd) {
    return best;
  }
  first = Rewrite(search, 0).by_oracle();
  counters.work += first.work;
  return first.outcome == Trial::Outcome::kValid ? 0 : -1;
}

TWAY_KERNEL Action choose_move(const Search& search) {
  SearchCounters& counters = *search.counters;
  std::int64_t score = counters.choice.score;
  counters.edit_row = counters.choice.row;
  counters.edit_drops = false;
  const int trial = choose_trial(search);
  if (trial >= 0 && (counters.edit_row < 0 || search.trials[trial].score > score)) {
    score = search.trials[trial].score;
    counters.edit_row = search.trials[trial].row;
    const Literal* cells = search.trial_row(trial);
    for (int column = 0; column < search.goal.columns.count; ++column) {
      search.edited[column] = cells[column];
    }
  }
  const bool moves = counters.edit_row >= 0 && (score >= 0 || !search.policy.only_descends);
  return moves ? Action::kEdit : Action::kPause;
}

TWAY_KERNEL void end_step(const Search& search) {
  const int gaps = search.counters->gaps;
  if (gaps == 0) return;
  Random random = step_random(search, Draw::kRaise);
  const int raises = least((search.policy.raises_per_1024 + random.below(1024)) / 1024, gaps);
  for (int i = 0, first = random.below(gaps); i < raises; ++i) {
    raise_weight(search, search.gaps[(first + i) % gaps]);
  }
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
      team.each(counters.candidates + window_words(search), [&](int i) {
        if (i < counters.candidates) {
          search.candidates[i] = find_candidate(search, i);
        } else {
          price_rows(search, i - counters.candidates);
        }
      });
      team.once([&] {
        choose_cell(search);
        choose_rows(search);
      });
      team.each(counters.trials, [&](int i) { search.trials[i] = Rewrite(search, i).by_masks(); });
      team.once([&] { counters.action = choose_move(search); });
    }
    if (counters.action == Action::kPause) continue;
    apply_edit(team, search);
    if (counters.action == Action::kNeedsRoom) return;
    team.once([&] { end_step(search); });
  }
}
