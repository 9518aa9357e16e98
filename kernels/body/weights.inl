// Tuples that stay uncovered gain weight, which pushes the search out of local minima. Only those
// few are stored. All of this runs on one thread.

/// The row that holds a tuple, if exactly one does; otherwise -1.
TWAY_KERNEL int only_holder(const Search& search, const Literal* tuple) {
  int holder = -1;
  for (int word = 0; word < words_for(search.counters->rows); ++word) {
    const Word rows = search.planes.holding(word, tuple, search.goal.width);
    if (rows == 0) continue;
    if (holder >= 0 || (rows & (rows - 1)) != 0) return -1;
    holder = word * kWordBits + lowest_bit(rows);
  }
  return holder;
}

TWAY_KERNEL Word record_key(const Search& search, const int* record) {
  const int term = record[Records::kTerm];
  return tuple_key(term, record + Records::kTuple, search.goal.terms[term].strength);
}

/// Halves every extra weight, which frees the slots of tuples that were raised only once.
TWAY_KERNEL void forget_weights(const Search& search) {
  SearchCounters& counters = *search.counters;
  for (int slot = 0; slot < search.weight_slots; ++slot) search.weights[slot] = {};
  int kept = 0;
  for (int index = 0; index < counters.heavy; ++index) {
    int* record = search.heavy[index];
    const Literal* tuple = record + Records::kTuple;
    const int forgotten = (record[Records::kWeight] + 1) / 2;
    const int holder = only_holder(search, tuple);
    for (int i = 0; holder >= 0 && i < search.goal.terms[record[Records::kTerm]].strength; ++i) {
      search.loss[search.cell(holder, search.goal.columns.of[tuple[i]])] -= forgotten;
    }
    record[Records::kWeight] -= forgotten;
    if (record[Records::kWeight] == 0) continue;
    const Word key = record_key(search, record);
    search.weight_slot(key) = {key, record[Records::kWeight], kept};
    search.heavy.copy(kept++, record);
  }
  counters.work += static_cast<Count>(counters.heavy) * (20 + words_for(counters.rows));
  counters.heavy = kept;
  for (int gap = 0; gap < counters.gaps; ++gap) {
    search.gaps[gap][Records::kWeight] =
        search.rarity.weight(search.gaps[gap] + Records::kTuple, search.goal.width) +
        search.weight_slot(record_key(search, search.gaps[gap])).extra;
  }
}

/// No row holds a gap, so its weight is in no loss.
TWAY_KERNEL void raise_weight(const Search& search, int* gap) {
  // Keeps the sum of a cell's weights far from 2^32.
  constexpr int kMaxExtra = 1 << 14;
  SearchCounters& counters = *search.counters;
  while (counters.heavy >= search.weight_slots / 2 || gap[Records::kWeight] > kMaxExtra) {
    forget_weights(search);
  }
  const Word key = record_key(search, gap);
  WeightSlot& slot = search.weight_slot(key);
  if (slot.key == 0) {
    slot = {key, 0, counters.heavy};
    search.heavy.copy(counters.heavy++, gap);
  }
  search.heavy[slot.record][Records::kWeight] = ++slot.extra;
  gap[Records::kWeight] =
      search.rarity.weight(gap + Records::kTuple, search.goal.width) + slot.extra;
}
