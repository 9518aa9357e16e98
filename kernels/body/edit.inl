// Changing the search's array: one row is rewritten or dropped, and all that derives from the cells
// follows. Functions without a team run on one thread.

TWAY_KERNEL void mark_dirty(const Search& search, int row) {
  if (search.dirty[row] != 0) return;
  search.dirty[row] = 1;
  search.dirty_rows[search.counters->dirty_rows++] = row;
}

TWAY_KERNEL void add_jobs(const Search& search, int column, const Literal* row,
                          const Literal* other, int sign) {
  const Goal& goal = search.goal;
  SearchCounters& counters = *search.counters;
  for (int at = goal.uses_begin[column]; at < goal.uses_begin[column + 1]; ++at) {
    const Use use = goal.uses[at];
    if (!goal.wants(use.member, row[column])) continue;
    search.jobs[counters.edit_jobs++] = {use.term, use.factor, row[column], sign, row, other};
    const TermSpan& term = goal.terms[use.term];
    // The jobs of a drop have only the later columns, which leaves each tuple to one of them.
    const Cost cost = term.cell_cost + search.height_cost;
    counters.edit_cost += counters.edit_drops ? cost / term.strength : cost;
  }
}

/// Lists the jobs of the planned edit and takes the changing cells out of the planes, so that the
/// scan sees only other rows. Changes nothing if the new gaps might not fit.
TWAY_KERNEL void begin_edit(const Search& search) {
  SearchCounters& counters = *search.counters;
  const int columns = search.goal.columns.count;
  const Literal* before = search.row(counters.edit_row);
  Count room = counters.gaps;
  for (int column = 0; column < columns; ++column) {
    if (before[column] != search.edited[column]) room += search.loss_of(counters.edit_row, column);
  }
  if (room > static_cast<Count>(search.gap_capacity)) {
    counters.room_needed = static_cast<int>(least(room, Count{1} << 30));
    counters.action = Action::kNeedsRoom;
    return;
  }
  counters.action = Action::kEdit;
  counters.edit_jobs = counters.fresh_gaps = 0;
  counters.edit_cost = 0;
  for (int column = 0; column < columns; ++column) {
    if (before[column] == search.edited[column]) continue;
    search.planes.clear(counters.edit_row, before[column]);
    add_jobs(search, column, before, search.edited, -1);
    if (!counters.edit_drops) add_jobs(search, column, search.edited, before, 1);
  }
}

/// Workers find gaps in any order, so they join the list by key. A Shell sort serves the usual
/// handful and the rare thousands.
TWAY_KERNEL void append_fresh_gaps(const Search& search) {
  SearchCounters& counters = *search.counters;
  const int count = counters.fresh_gaps;
  SortEntry* order = search.order;
  for (int i = 0; i < count; ++i) {
    const int* gap = search.fresh_gaps[i];
    order[i] = {tuple_key(gap[Records::kTerm], gap + Records::kTuple, search.goal.width), i};
  }
  for (int step = count; step > 1;) {
    step = step < 10 ? 1 : step / 9 * 4 + 1;
    for (int i = step; i < count; ++i) {
      const SortEntry entry = order[i];
      int at = i;
      for (; at >= step && order[at - step].key > entry.key; at -= step)
        order[at] = order[at - step];
      order[at] = entry;
    }
  }
  for (int i = 0; i < count; ++i)
    search.gaps.copy(counters.gaps++, search.fresh_gaps[order[i].record]);
}

TWAY_KERNEL void write_row(const Search& search) {
  SearchCounters& counters = *search.counters;
  const int row = counters.edit_row;
  Literal* cells = search.row(row);
  for (int column = 0; column < search.goal.columns.count; ++column) {
    if (cells[column] == search.edited[column]) continue;
    cells[column] = search.edited[column];
    search.planes.set(row, cells[column]);
    search.moved_at[search.cell(row, column)] = static_cast<std::uint32_t>(counters.steps);
    ++counters.moves;
  }
  for (int gap = counters.gaps - 1; gap >= 0; --gap) {
    const Word holders = search.planes.holding(row / kWordBits, search.gaps[gap] + Records::kTuple,
                                               search.goal.width);
    if ((holders & bit_of(row)) != 0) search.gaps.copy(gap, search.gaps[--counters.gaps]);
  }
}

/// The last row takes the place of the dropped one.
TWAY_KERNEL void remove_row(const Search& search) {
  const int row = search.counters->edit_row;
  const int last = --search.counters->rows;
  search.planes.clear(last, search.goal.padding);
  if (row == last) return;
#ifndef __CUDA_ARCH__
  if (search.ledger != nullptr) search.ledger->renumber(search.row(last), last, row);
#endif
  for (int column = 0; column < search.goal.columns.count; ++column) {
    const Literal literal = search.row(row)[column] = search.row(last)[column];
    search.planes.clear(last, literal);
    search.planes.set(row, literal);
    search.moved_at[search.cell(row, column)] = search.moved_at[search.cell(last, column)];
    // The dropped row's shards add up to 0.
    search.loss[search.cell(row, column)] += search.loss_of(last, column);
  }
}

TWAY_KERNEL void finish_edit(const Search& search) {
  SearchCounters& counters = *search.counters;
  if (counters.edit_drops) {
    remove_row(search);
  } else {
    write_row(search);
  }
  mark_dirty(search, counters.edit_row);
  append_fresh_gaps(search);
  counters.work += counters.edit_cost + search.goal.columns.count + 30 * counters.fresh_gaps;
}

/// Makes row `edit_row` equal to `edited`, or drops it. Leaves `kNeedsRoom` if it cannot yet.
template <class Team>
TWAY_KERNEL void apply_edit(Team& team, const Search& search) {
  const SearchCounters& counters = *search.counters;
  team.once([&] { begin_edit(search); });
  if (counters.action == Action::kNeedsRoom) return;
  if (search.ledger == nullptr) {
    const Scan scan{search.goal,  search.masks, search.planes,      counters.rows,
                    search.space, search.jobs,  counters.edit_jobs, counters.edit_cost};
    run_scan(team, scan, [&](auto& worker, const auto& scan_into) {
      Bookkeeper<Team> bookkeeper(search, worker.shard());
      scan_into(bookkeeper);
    });
  } else {
#ifndef __CUDA_ARCH__
    search.ledger->edit(search);
#endif
  }
  team.once([&] { finish_edit(search); });
}
