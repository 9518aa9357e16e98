// The score kernel: how many listed tuples each of 64 rows holds.
//
// The AND of a tuple's planes gives its holders as one word. Transposing 64 such words gives each
// row one bit for each tuple, and a row's score is then a popcount.

/// Gathers words of holders and hands them on transposed: `emit(matrix, words)` finds the bits of
/// row r in `matrix[r * kLanes + 0 … words)`.
template <class Lanes, class Emit>
class Transposer {
 public:
  static constexpr int kLanes = Lanes::kWordLanes;

  TWAY_KERNEL explicit Transposer(const Emit& emit) : emit_(emit) {}

  TWAY_KERNEL void add(Word holders) {
    matrix_[count_ % kWordBits * kLanes + count_ / kWordBits] = holders;
    count_ += holders != 0 ? 1 : 0;
    if (count_ == kWordBits * kLanes) flush();
  }

  TWAY_KERNEL void flush() {
    if (count_ == 0) return;
    for (unsigned i = count_; i < kWordBits * kLanes; ++i) {
      matrix_[i % kWordBits * kLanes + i / kWordBits] = 0;
    }
    swap_blocks<32>(0x00000000ffffffff);
    swap_blocks<16>(0x0000ffff0000ffff);
    swap_blocks<8>(0x00ff00ff00ff00ff);
    swap_blocks<4>(0x0f0f0f0f0f0f0f0f);
    swap_blocks<2>(0x3333333333333333);
    swap_blocks<1>(0x5555555555555555);
    emit_(matrix_, words_for(static_cast<int>(count_)));
    count_ = 0;
  }

 private:
  template <int kSize>
  TWAY_KERNEL void swap_blocks(Word low_bits) {
    for (int block = 0; block < kWordBits; block += 2 * kSize) {
      for (int row = block; row < block + kSize; ++row) {
        Lanes::template swap_bits<kSize>(&matrix_[row * kLanes], &matrix_[(row + kSize) * kLanes],
                                         low_bits);
      }
    }
  }

  const Emit& emit_;
  unsigned count_ = 0;
  Word matrix_[kWordBits * kLanes];
};

template <class Team>
TWAY_KERNEL void run_program(Team& team, const Score& score) {
  using Lanes = typename Team::Lanes;
  const int words = words_for(score.rows);
  const Count chunks = (score.count + kChunkTuples - 1) / kChunkTuples;
  team.spread(chunks * words, score.count * words * score.width, [&](Count task) {
    const int word = static_cast<int>(task % words);
    int held[kWordBits] = {};
    const auto count = [&](const Word* matrix, int used) TWAY_LAMBDA {
      for (int row = 0; row < kWordBits; ++row) {
        for (int i = 0; i < used; ++i) held[row] += count_bits(matrix[row * Lanes::kWordLanes + i]);
      }
    };
    Transposer<Lanes, decltype(count)> transposer(count);
    const Count begin = task / words * kChunkTuples;
    for (Count at = begin; at < least(begin + kChunkTuples, score.count); ++at) {
      const Literal* tuple = score.tuples + at * score.width;
      if (tuple[0] != kFree) transposer.add(score.planes.holding(word, tuple, score.width));
    }
    transposer.flush();
    for (int row = 0; row < kWordBits; ++row) {
      if (held[row] == 0) continue;
      Team::claim(&score.scores[word * kWordBits + row], static_cast<Count>(held[row]));
    }
  });
}

/// Takes the tuples that the word before has covered off a chunk, and, unless `word` is past the
/// last, notes which of its rows could cover the others.
template <class Team>
TWAY_KERNEL void advance_chunk(const Widen& widen, int index, int word, bool starts) {
  using Lanes = typename Team::Lanes;
  Chunk& chunk = widen.chunks[index];
  ValueScore& value = widen.values[chunk.value * widen.groups + chunk.group];
  const int width = widen.width;
  Literal* tuples = widen.tuples + chunk.begin * width;
  std::uint16_t* listed = widen.listed + chunk.begin;
  Word* holders = widen.holders + chunk.begin;

  const int count = chunk.count;
  int left = 0;
  if (starts) {
    for (int place = 0; place < count; ++place) {
      listed[left] = static_cast<std::uint16_t>(place);
      left += tuples[place * width] != kFree ? 1 : 0;
    }
  } else {
    const Literal anchor = widen.columns.first[widen.column] + chunk.value;
    const Word took_it = widen.planes.block(word - 1)[anchor];
    for (int i = 0; i < count; ++i) {
      const bool stays = (holders[i] & took_it) == 0;
      const std::uint16_t place = listed[i];
      tuples[place * width] = stays ? anchor : kFree;
      listed[left] = place;
      left += stays ? 1 : 0;
    }
  }
  chunk.count = left;
  if (left == 0) return;
  Team::claim(&value.left, static_cast<Count>(left));
  if (word > widen.last_word) return;

  const auto store = [&](const Word* matrix, int used) TWAY_LAMBDA {
    const Count at = value.first_word + Team::claim(&value.words, static_cast<Count>(used));
    for (int i = 0; i < used; ++i) {
      widen.open[at + i] = ~Word{0};
      for (int row = 0; row < kWordBits; ++row) {
        widen.held[row * widen.held_stride + at + i] = matrix[row * Lanes::kWordLanes + i];
      }
    }
  };
  Transposer<Lanes, decltype(store)> transposer(store);
  const Planes planes = widen.planes;
  const Word rows = planes.block(word)[planes.stride - 1];
  for (int i = 0; i < left; ++i) {
    holders[i] = rows & planes.holding(word, tuples + listed[i] * width + 1, width - 1);
    transposer.add(holders[i]);
  }
  transposer.flush();
}

template <class Team>
TWAY_KERNEL void widen_row(Team& team, const Widen& widen, int row) {
  const int values = widen.columns.size(widen.column);
  const Literal first = widen.columns.first[widen.column];
  const Word* held = widen.held + row % kWordBits * widen.held_stride;
  const int stripes = team.stripes();
  team.each(values * widen.groups * stripes, [&](int task) {
    const ValueScore value = widen.values[task / stripes];
    Count gain = 0;
    for (Count i = value.first_word + task % stripes; i < value.first_word + value.words;
         i += stripes) {
      gain += count_bits(held[i] & widen.open[i]);
    }
    if (gain != 0) Team::add(&widen.gains[task / stripes / widen.groups], gain);
  });
  team.once([&] {
    const int choice = best_value(widen.gains, values, row, [&](int value) {
      return widen.masks.allows(first + value,
                                [&](Literal other) { return widen.planes.holds(row, other); });
    });
    if (choice >= 0) widen.planes.set(row, first + choice);
    widen.choices[row] = choice;
    for (int value = 0; value < values; ++value) widen.gains[value] = 0;
  });
  if (widen.choices[row] < 0) return;
  const ValueScore* groups = widen.values + widen.choices[row] * widen.groups;
  team.each(widen.groups * stripes, [&](int task) {
    const ValueScore chosen = groups[task / stripes];
    for (Count i = chosen.first_word + task % stripes; i < chosen.first_word + chosen.words;
         i += stripes) {
      widen.open[i] &= ~held[i];
    }
  });
}

template <class Team>
TWAY_KERNEL void run_program(Team& team, const Widen& widen) {
  const int values = widen.columns.size(widen.column);
  const Literal first = widen.columns.first[widen.column];
  Count left = static_cast<Count>(widen.chunk_count) * kChunkTuples;
  for (int word = widen.first_word; word <= widen.last_word + 1 && left != 0; ++word) {
    team.each(values * widen.groups, [&](int i) {
      widen.values[i].words = widen.values[i].left = 0;
      if (i < values) widen.gains[i] = 0;
    });
    team.spread(widen.chunk_count, left * (4 + widen.width), [&](Count chunk) {
      advance_chunk<Team>(widen, static_cast<int>(chunk), word, word == widen.first_word);
    });
    if (word > widen.last_word) return;
    left = 0;
    Word rows = widen.planes.block(word)[widen.planes.stride - 1];
    for (int i = 0; i < values * widen.groups; ++i) left += widen.values[i].left;
    for (int value = 0; value < values; ++value) rows &= ~widen.planes.block(word)[first + value];
    for (; rows != 0 && left != 0; rows &= rows - 1) {
      widen_row(team, widen, word * kWordBits + lowest_bit(rows));
    }
  }
}
