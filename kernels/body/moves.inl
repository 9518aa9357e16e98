// The search's simplest move: one cell changes, so that its row holds a gap.

/// Each decision of a step draws from its own stream.
enum class Draw : std::uint8_t { kPlan, kRaise, kWindow, kTurn, kFirstTrial };

TWAY_KERNEL Random step_random(const Search& search, Draw draw, int offset = 0) {
  return Random(search.seed + search.counters->steps * 64 + static_cast<int>(draw) + offset);
}

TWAY_KERNEL bool is_tabu(const Search& search, int row, int column) {
  // From 1 to 8 steps, or a random number of them, did no better.
  constexpr std::uint32_t kTabuSteps = 3;
  const std::uint32_t moved_at = search.moved_at[search.cell(row, column)];
  const auto age = static_cast<std::uint32_t>(search.counters->steps) - moved_at;
  return moved_at != 0 && age <= kTabuSteps;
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
  NearRows near(search, tuple, position);
  near.add_gains(search, best.literal);
  near.for_each([&](int row, int gain) TWAY_LAMBDA {
    std::int64_t score = std::int64_t{gain} - search.loss_of(row, column);
    if (best.row >= 0 && score < best.score) return;
    const std::uint32_t moved_at = search.moved_at[search.cell(row, column)];
    if (!beats(score, moved_at, best) || search.locked_cell(row, column) != kFree ||
        !search.masks.allows(search.goal.columns, search.row(row), best.literal, best.work)) {
      return;
    }
    best.any_allowed = true;
    if (is_tabu(search, row, column)) return;
    best.score = score;
    best.moved_at = moved_at;
    best.row = row;
  });
  best.work += 2 * near.words_seen() * search.goal.width;
  return best;
}
