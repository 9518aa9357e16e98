// The search's larger move: a whole gap is written into a row. Each forbidden tuple that this makes
// is broken up at its cheapest cell, and so on, with no cell changed twice. Under closed masks that
// always ends in a valid row. Under open ones it mostly does, and the oracle is the last resort.

TWAY_KERNEL bool oracle_accepts([[maybe_unused]] const Search& search,
                                [[maybe_unused]] const Literal* row) {
#ifdef __CUDA_ARCH__
  return true;
#else
  return search.oracle == nullptr || search.oracle->accepts(row);
#endif
}

TWAY_KERNEL const Literal* first_gap(const Search& search) {
  return search.gaps[search.counters->first_gap] + Records::kTuple;
}

/// Tall arrays offer only a window of their words of rows.
TWAY_KERNEL int window_words(const Search& search) {
  return least(words_for(search.counters->rows), search.policy.trial_words);
}

TWAY_KERNEL int window_word(const Search& search, int index) {
  const int words = words_for(search.counters->rows);
  return (step_random(search, Draw::kWindow).below(words) + index) % words;
}

/// For 64 rows, the loss of the cells that differ from the gap or that one of its literals
/// excludes. The last entry is the work.
TWAY_KERNEL void price_rows(const Search& search, int index) {
  const Literal* gap = first_gap(search);
  const int word = window_word(search, index);
  const Word* planes = search.planes.block(word);
  Count* prices = search.row_losses + index * (kWordBits + 1);
  Count work = 60;
  for (int i = 0; i < kWordBits; ++i) prices[i] = 0;
  const auto add = [&](Word rows, int column) TWAY_LAMBDA {
    work += 2 + 2 * count_bits(rows);
    for (; rows != 0; rows &= rows - 1) {
      prices[lowest_bit(rows)] += search.loss_of(word * kWordBits + lowest_bit(rows), column);
    }
  };
  for (int i = 0; i < search.goal.width && gap[i] != search.goal.padding; ++i) {
    add(planes[search.goal.padding] & ~planes[gap[i]], search.goal.columns.of[gap[i]]);
    const MaskSpan span = search.masks.spans[gap[i]];
    for (int at = 0; at < span.words; ++at) {
      for (Word bits = search.masks.excluded[span.at + at]; bits != 0; bits &= bits - 1) {
        const Literal other = (span.first_word + at) * kWordBits + lowest_bit(bits);
        const int column = search.goal.columns.of[other];
        bool counted = false;
        for (int j = 0; j < search.goal.width && gap[j] != search.goal.padding; ++j) {
          counted |= search.goal.columns.of[gap[j]] == column ||
                     (j < i && search.masks.excludes(gap[j], other));
        }
        work += 2;
        if (!counted) add(planes[other], column);
      }
    }
  }
  prices[kWordBits] = work;
}

/// Gives the trials the cheapest rows, with the prices as their scores. Ties go by lot.
TWAY_KERNEL void choose_rows(const Search& search) {
  SearchCounters& counters = *search.counters;
  const Literal* gap = first_gap(search);
  Trial* trials = search.trials;
  const int count = search.policy.trials;
  const int turn = step_random(search, Draw::kTurn).below(kWordBits);
  counters.trials = 0;
  for (int index = 0; index < window_words(search); ++index) {
    const Count* prices = search.row_losses + index * (kWordBits + 1);
    const int first = window_word(search, index) * kWordBits;
    counters.work += prices[kWordBits] + 2 * kWordBits;
    for (int seen = 0; seen < kWordBits; ++seen) {
      const int row = first + (seen + turn) % kWordBits;
      const auto price = static_cast<std::int64_t>(prices[row - first]);
      if (row >= counters.rows || (counters.trials == count && price >= trials[count - 1].score))
        continue;
      bool barred = false;
      for (int i = 0; i < search.goal.width; ++i) {
        if (search.planes.holds(row, gap[i])) continue;
        const int column = search.goal.columns.of[gap[i]];
        barred |= is_tabu(search, row, column) || search.locked_cell(row, column) != kFree;
      }
      if (barred) continue;
      counters.trials = least(counters.trials + 1, count);
      int place = counters.trials - 1;
      for (; place > 0 && trials[place - 1].score > price; --place)
        trials[place] = trials[place - 1];
      trials[place] = {price, row, 0, Trial::Outcome::kBarred};
    }
  }
}

/// One trial: the row that `choose_rows` gave it, with the first gap written in.
class Rewrite {
 public:
  TWAY_KERNEL Rewrite(const Search& search, int trial)
      : search_(search),
        columns_(search.goal.columns),
        random_(step_random(search, Draw::kFirstTrial, trial)),
        cells_(search.trial_row(trial)),
        changed_(cells_ + columns_.count),
        gap_(first_gap(search)),
        row_(search.trials[trial].row),
        before_(search.row(row_)),
        size_(search.goal.terms[gap_[Records::kTerm - Records::kTuple]].strength) {}

  TWAY_KERNEL Trial by_masks() {
    work_ += 40 + columns_.count / 8;
    for (int column = 0; column < columns_.count; ++column) cells_[column] = before_[column];
    for (int i = 0; i < size_; ++i) {
      if (holds(gap_[i])) continue;
      if (search_.locked_cell(row_, columns_.of[gap_[i]]) != kFree)
        return failure(Outcome::kBarred);
      change_to(gap_[i]);
    }
    for (int next = 0; next < changes_; ++next) {
      if (!mend(cells_[changed_[next]])) return failure(Outcome::kDeadEnd);
    }
    return oracle_accepts(search_, cells_) ? scored() : failure(Outcome::kDeadEnd);
  }

  TWAY_KERNEL Trial by_oracle() {
#ifndef __CUDA_ARCH__
    if (search_.oracle == nullptr) return failure(Outcome::kBarred);
    work_ += 150 * columns_.count;
    for (int column = 0; column < columns_.count; ++column) {
      cells_[column] = search_.locked_cell(row_, column);
    }
    for (int i = 0; i < size_; ++i) cells_[columns_.of[gap_[i]]] = gap_[i];
    if (search_.oracle->repair(cells_, before_, random_)) {
      for (int column = 0; column < columns_.count; ++column) {
        if (cells_[column] != before_[column]) changed_[changes_++] = column;
      }
      return scored();
    }
#endif
    return failure(Outcome::kBarred);
  }

 private:
  using Outcome = Trial::Outcome;

  [[nodiscard]] TWAY_KERNEL Trial failure(Outcome outcome) const {
    return {0, row_, work_, outcome};
  }

  TWAY_KERNEL Trial scored() {
    std::int64_t score = gain();
    for (int i = 0; i < changes_; ++i) {
      if (is_tabu(search_, row_, changed_[i])) return failure(Outcome::kBarred);
      score -= search_.loss_of(row_, changed_[i]);
    }
    return {score, row_, work_, Outcome::kValid};
  }

  [[nodiscard]] TWAY_KERNEL bool holds(Literal literal) const {
    return cells_[columns_.of[literal]] == literal;
  }

  [[nodiscard]] TWAY_KERNEL bool is_fixed(int column) const {
    bool fixed = cells_[column] != before_[column] || search_.locked_cell(row_, column) != kFree;
    for (int i = 0; i < size_; ++i) fixed |= gap_[i] == cells_[column];
    return fixed;
  }

  TWAY_KERNEL void change_to(Literal literal) {
    cells_[changed_[changes_++] = columns_.of[literal]] = literal;
  }

  /// Breaks up the forbidden tuples that the row holds with this literal.
  TWAY_KERNEL bool mend(Literal literal) {
    const TrieNode* trie = search_.masks.trie;
    int root = search_.masks.trie_begin[literal];
    for (int node = root, end = search_.masks.trie_begin[literal + 1]; node < end; work_ += 3) {
      if (node == trie[root].skip) root = node;
      if (!holds(trie[node].literal)) {
        node = trie[node].skip;
      } else if (trie[node].skip != node + 1) {
        ++node;
      } else {
        if (!break_up(root, node)) return false;
        node = root;
      }
    }
    return true;
  }

  /// Changes a cell on the path from `root` to `leaf`; if it can, one that needs no more changes.
  TWAY_KERNEL bool break_up(int root, int leaf) {
    // Fractions of a unit break ties, and further changes are guessed to lose a few tuples.
    constexpr int kUnit = 256;
    constexpr Count kFurtherLoss = 4;
    const TrieNode* trie = search_.masks.trie;
    Literal best = kFree;
    Count least_cost = ~Count{0};
    for (int node = root; node <= leaf;
         node = trie[node].skip > leaf ? node + 1 : trie[node].skip) {
      const int column = columns_.of[trie[node].literal];
      work_ += 4;
      if (trie[node].skip <= leaf || is_fixed(column)) continue;
      Count cost = Count{search_.loss_of(row_, column)} * kUnit + random_.below(kUnit);
      if (is_tabu(search_, row_, column)) cost += kUnit * (Count{1} << 32);
      const int size = columns_.size(column);
      for (int tried = 0, value = random_.below(size); tried < size && cost < least_cost; ++tried) {
        const Literal literal = columns_.first[column] + (value + tried) % size;
        if (literal == cells_[column]) continue;
        const bool harmless = allows(literal, false);
        const Count total = harmless ? cost : cost + kUnit * kFurtherLoss;
        if (total >= least_cost || (!harmless && !allows(literal, true))) continue;
        best = literal;
        least_cost = total;
      }
    }
    if (best != kFree) change_to(best);
    return best != kFree;
  }

  /// Whether the literal goes with the whole row, or with only its fixed cells.
  TWAY_KERNEL bool allows(Literal literal, bool only_fixed) {
    for (int i = 0; i < size_; ++i) {
      if (search_.masks.excludes(gap_[i], literal)) return false;
    }
    if (!only_fixed) return search_.masks.allows(columns_, cells_, literal, work_);
    return search_.masks.allows(literal, [&](Literal other) {
      work_ += 5;
      return holds(other) && is_fixed(columns_.of[other]);
    });
  }

  /// The weight of the gaps that the new row holds.
  TWAY_KERNEL std::int64_t gain() {
    const int gaps = search_.counters->gaps;
    std::int64_t gain = 0;
    for (int index = 0; index < gaps; ++index) {
      const int* gap = search_.gaps[index];
      bool held = true;
      for (int i = 0; held && i < search_.goal.width; ++i) {
        const Literal literal = gap[Records::kTuple + i];
        held = literal == search_.goal.padding || holds(literal);
      }
      gain += held ? gap[Records::kWeight] : 0;
    }
    work_ += 4 * gaps;
    return gain;
  }

  const Search& search_;
  const Columns columns_;
  Random random_;
  Literal* cells_;
  int* changed_;  ///< columns
  const Literal* gap_;
  int row_;
  const Literal* before_;
  int size_, changes_ = 0, work_ = 0;
};
