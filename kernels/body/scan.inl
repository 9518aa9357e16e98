// The scan kernel: finds the tuples of a job that no row, or exactly one, holds.
//
// It picks a tuple's literals one at a time. After each pick it packs the planes of the remaining
// literals down to the rows that hold the picks so far, so the planes shrink as the number of
// tuples grows. The last two picks are nearly all of the work. For those it packs only as many rows
// as should show two holders, often 32, and tests a vector of pairs at a time. The few pairs that
// pass this filter are then counted exactly.

/// One of the tasks of a job: every `outer_count`th second pick, every `inner_count`th third.
struct ScanPart {
  int outer, outer_count, inner, inner_count;

  [[nodiscard]] TWAY_KERNEL int index() const { return outer * inner_count + inner; }
  [[nodiscard]] TWAY_KERNEL int count() const { return outer_count * inner_count; }
};

/// A sink says what it wants with `kWantsNone`, `kWantsOnce` and `kCounts`, and takes it through
/// `none`, `once` and, for missing tuples that it need not see, `count`. One with a `sample`
/// gets only tuples whose key, without the last pick but one, plus its `salt`, is at most that.
template <class Worker, class Sink>
class Scanner : ScanItems<Worker> {
  using Items = ScanItems<Worker>;
  using Items::after_, Items::first_clean_, Items::high_, Items::items_, Items::literal_,
      Items::low_, Items::partners_, Items::size_;

 public:
  TWAY_KERNEL Scanner(const Worker& worker, const Scan& scan, Sink& sink)
      : Items(worker, scan.space),
        worker_(worker),
        scan_(scan),
        sink_(sink),
        levels_(scan.space.words + worker.index() * scan.space.words_each() + kMaxLanes),
        level_size_(scan.space.level_size()),
        tuple_(high_ + scan.space.width),
        pick_(tuple_ + scan.space.width),
        words_(pick_ + scan.space.width) {}

  TWAY_KERNEL void run(const ScanJob& job, ScanPart part) {
    if (&job != job_) load(job);
    if (empty_) return;
    if (strength_ == 1) {
      if (part.index() == 0 && worker_.thread() == 0 && is_sampled(1)) settle(root(), 0, 0, 0);
    } else if (strength_ == 2) {
      singles(part);
    } else if (is_tall_triple_) {
      pairs(level(1), 0, part.index(), part.count());
    } else if (strength_ == 3) {
      pairs(root(), 0, part.index(), part.count());
    } else {
      descend(part);
    }
  }

 private:
  // How many holders a pair should have, on average, among the rows of the filter. Letting a pair
  // through costs about as much as 200 tests, so fewer than one in 200 should pass by chance.
  static constexpr int kExpectedHolders = Sink::kWantsOnce ? 8 : 6;
  // With few items left, packing again costs more than a longer filter on the level above.
  static constexpr int kFewItems = 24, kMostUnpackedHalves = 10;
  static constexpr int kBatch = Sink::kWantsOnce ? 1 : Worker::kThreads > 1 ? 8 : 512;

  /// The array's own planes.
  struct Root {
    Planes planes;
    const Literal* literal;
    int words;
    [[nodiscard]] TWAY_KERNEL Word at(int word, int item) const {
      return planes.block(word)[literal[item]];
    }
  };

  /// The items' planes over the rows that hold the picks before some depth.
  struct Packed {
    Word* bits;
    int stride, words;
    [[nodiscard]] TWAY_KERNEL Word at(int word, int item) const {
      return bits[static_cast<std::size_t>(word) * stride + item];
    }
  };

  [[nodiscard]] TWAY_KERNEL Root root() const {
    return {scan_.planes, literal_, words_for(scan_.rows)};
  }
  [[nodiscard]] TWAY_KERNEL Word* level_bits(int depth) const {
    return levels_ + (depth - 1) * level_size_;
  }
  [[nodiscard]] TWAY_KERNEL Packed level(int depth) const {
    return {level_bits(depth), items_, words_[depth]};
  }
  [[nodiscard]] TWAY_KERNEL int first_after(int depth) const {
    return most(after_[pick_[depth]], low_[depth + 1]);
  }
  [[nodiscard]] TWAY_HOT bool excluded(int depth) const {
    return may_be_invalid_ && scan_.masks.excludes_any(tuple_[depth]) &&
           scan_.masks.excludes_last(tuple_, depth);
  }
  [[nodiscard]] TWAY_HOT bool is_sampled([[maybe_unused]] int size) const {
    if constexpr (requires { sink_.sample; }) {
      return sink_.sample == ~Word{0} ||
             tuple_key(job_->term, tuple_, size) + sink_.salt <= sink_.sample;
    } else {
      return true;
    }
  }
  /// Whether to go on below picks that no row holds.
  [[nodiscard]] TWAY_KERNEL bool enters_empty(int depth) const {
    return Sink::kWantsNone && (!may_be_invalid_ || scan_.masks.allows_last(tuple_, depth));
  }

  TWAY_KERNEL void load(const ScanJob& job) {
    job_ = &job;
    all_values_ = job.row == nullptr;
    may_be_invalid_ = all_values_ || Sink::kCounts;
    strength_ = scan_.goal.terms[job.term].strength;
    empty_ = !Items::list(worker_, scan_, job, Sink::kCounts);
    if (empty_) return;
    tuple_[0] = job.anchor;
    pick_[0] = 0;
    is_tall_triple_ = strength_ == 3 && all_values_ && scan_.rows >= kTallRows;
    if (strength_ > 3 || is_tall_triple_) empty_ = !pack_level(root(), 0);
    if (!is_tall_triple_) return;
    // The anchor stays the pick, on a level whose rows all hold it.
    for (int word = worker_.thread(); word < words_[1]; word += Worker::kThreads)
      level_bits(1)[static_cast<std::size_t>(word) * items_] = ~Word{0};
    worker_.sync();
  }

  /// Packs the later items' planes down to the rows of the pick at `depth`, stopping after about
  /// `enough` rows. Returns the number of rows, and leaves zeros to the end of their last word.
  template <class Level>
  TWAY_KERNEL int pack(const Level from, int depth, int enough, Word* to) const {
    const int pick = pick_[depth];
    const int items = items_;
    const int first = first_after(depth) + worker_.thread();
    int rows = 0;
    worker_.sync();
    for (int word = 0; word < from.words && rows < enough; ++word) {
      const Word mask = from.at(word, pick);
      if (mask == 0) continue;
      const typename Worker::Compress compress(mask);
      const int shift = rows % kWordBits;
      Word* __restrict out = to + static_cast<std::size_t>(rows / kWordBits) * items;
      if (shift == 0) {
        for (int item = first; item < items; item += Worker::kThreads) {
          out[item] = compress(from.at(word, item));
        }
      } else {
        const int spill = kWordBits - shift;
        for (int item = first; item < items; item += Worker::kThreads) {
          const Word bits = compress(from.at(word, item));
          out[item] |= bits << shift;
          out[item + items] = bits >> spill;
        }
      }
      rows += count_bits(mask);
    }
    return rows;
  }

  /// `pack` for one word of output, the usual case of the last level. Three words go in at a time.
  template <class Level>
  TWAY_KERNEL int pack_word(const Level from, int depth, int enough, Word* __restrict to) const {
    const int items = items_;
    int rows = 0;
    worker_.sync();
    for (int word = 0; word < from.words && rows < enough; word += 3) {
      const Word earlier = rows == 0 ? 0 : ~Word{0};
      int source[3];
      int shift[3];
      Word mask[3];
      TWAY_UNROLL
      for (int i = 0; i < 3; ++i) {
        source[i] = least(word + i, from.words - 1);
        mask[i] = word + i < from.words && rows < kWordBits ? from.at(source[i], pick_[depth]) : 0;
        shift[i] = rows % kWordBits;
        rows += count_bits(mask[i]);
      }
      const typename Worker::Compress a(mask[0]), b(mask[1]), c(mask[2]);
      for (int item = first_after(depth) + worker_.thread(); item < items;
           item += Worker::kThreads) {
        to[item] = (to[item] & earlier) | a(from.at(source[0], item)) << shift[0] |
                   b(from.at(source[1], item)) << shift[1] |
                   c(from.at(source[2], item)) << shift[2];
      }
    }
    return rows;
  }

  /// An item that the pick excludes has no holder, and would pass the filter with every partner.
  /// Giving it every row keeps it out.
  TWAY_HOT void mute_excluded(int depth, int words, Word* to) const {
    const Literal picked = tuple_[depth];
    if (!may_be_invalid_ || !scan_.masks.excludes_any(picked)) return;
    for (int item = first_after(depth) + worker_.thread(); item < items_;
         item += Worker::kThreads) {
      if (!scan_.masks.excludes(picked, literal_[item])) continue;
      for (int word = 0; word < words; ++word) {
        to[static_cast<std::size_t>(word) * items_ + item] = ~Word{0};
      }
    }
  }

  /// Makes the level below `depth`, and says whether it is worth entering.
  template <class Level>
  TWAY_KERNEL bool pack_level(const Level from, int depth) {
    Word* to = level_bits(depth + 1);
    words_[depth + 1] = words_for(pack(from, depth, scan_.rows, to));
    mute_excluded(depth, words_[depth + 1], to);
    worker_.sync();
    return words_[depth + 1] != 0 || enters_empty(depth);
  }

  TWAY_KERNEL void descend(ScanPart part) {
    int depth = 1;
    pick_[1] = low_[1] + part.outer - part.outer_count;
    while (depth > 0) {
      const int step = depth == 1 ? part.outer_count : depth == 2 ? part.inner_count : 1;
      const int item = pick_[depth] += step;
      if (item >= high_[depth]) {
        --depth;
        continue;
      }
      tuple_[depth] = literal_[item];
      if (excluded(depth)) continue;
      if (depth == strength_ - 3) {
        pairs(level(depth), depth, depth == 1 ? part.inner : 0, depth == 1 ? part.inner_count : 1);
      } else if (pack_level(level(depth), depth)) {
        const int first = first_after(depth);
        ++depth;
        pick_[depth] = depth == 2 ? first + part.inner - part.inner_count : first - 1;
      }
    }
  }

  /// At strength 2. The filter is the first few words in which some row holds the anchor.
  TWAY_KERNEL void singles(ScanPart part) {
    constexpr int kWords = 3;
    const Root from = root();
    const Word* blocks[kWords];
    Word rows[kWords];
    int word = 0;
    for (int i = 0; i < kWords; ++i, ++word) {
      while (word < from.words && from.at(word, 0) == 0) ++word;
      blocks[i] = from.planes.block(word < from.words ? word : 0);
      rows[i] = word < from.words ? from.at(word, 0) : 0;
    }
    int batch[kBatch];
    int count = 0;
    const int step = part.count() * Worker::kThreads;
    for (int item = low_[1] + part.index() * Worker::kThreads + worker_.thread(), end = high_[1];
         item < end; item += step) {
      const Literal literal = from.literal[item];
      Word holders = 0;
      TWAY_UNROLL
      for (int i = 0; i < kWords; ++i) holders |= rows[i] & blocks[i][literal];
      if ((Sink::kWantsOnce ? holders & (holders - 1) : holders) != 0) continue;
      tuple_[1] = literal;
      if (!is_sampled(2) || excluded(1)) continue;
      if constexpr (Sink::kWantsOnce) {
        settle(from, 0, item, item);
      } else {
        batch[count++] = item;
        if (count == kBatch) count = settle_batch(batch, count, word);
      }
    }
    settle_batch(batch, count, word);
  }

  /// Reports the items that meet the anchor in no row from `word` on, and returns 0. One item's
  /// words lie far apart, so a batch goes through them together.
  TWAY_KERNEL int settle_batch(int* batch, int count, int word) {
    Root from = root();
    for (; word < from.words && count > 0; ++word) {
      const Word rows = from.at(word, 0);
      if (rows == 0) continue;
      int kept = 0;
      for (int i = 0; i < count; ++i) {
        const int item = batch[kept] = batch[i];
        kept += (rows & from.at(word, item)) == 0 ? 1 : 0;
      }
      count = kept;
    }
    from.words = 0;
    for (int i = 0; i < count; ++i) {
      tuple_[1] = literal_[batch[i]];
      settle(from, 0, batch[i], batch[i]);
    }
    return 0;
  }

  /// How many 32-row halves the filter wants for two items, with rows thinned out `thinning` times.
  [[nodiscard]] TWAY_HOT int halves_for(int a, int b, int thinning) const {
    return (kExpectedHolders * size_[a] * size_[b] * thinning + 31) >> 5;
  }

  /// The last two picks, below the pick at `depth`. Takes every `share_count`th vector of them.
  template <class Level>
  TWAY_KERNEL void pairs(const Level parent, int depth, int share, int share_count) {
    const int first = first_after(depth);
    if (first >= high_[depth + 1]) return;
    const int lowest = most(after_[first], low_[depth + 2]);
    Leaf leaf{level_bits(most(depth, 1)), items_, parent.words, pick_[depth]};
    int thinning = size_[leaf.pick];
    int rows = parent.words * kWordBits;
    bool has_all_rows = true;
    if (is_tall_triple_ ||
        (depth > 0 && items_ - first <= kFewItems &&
         least(halves_for(first, lowest, thinning), 2 * parent.words) <= kMostUnpackedHalves)) {
      if (may_be_invalid_ && !scan_.masks.allows_last(tuple_, depth)) return;
    } else {
      const int words = least((halves_for(first, lowest, 1) + 1) / 2, int{kFilterWords});
      Word* bits = worker_.fast_words(2 * kMaxLanes + (words == 1 ? 1 : words + 1) * items_);
      bits = bits != nullptr ? bits + kMaxLanes : level_bits(depth + 1);
      const int enough = Sink::kWantsOnce || halves_for(first, lowest, 1) > 1 ? kWordBits : 32;
      rows = least(words == 1 ? pack_word(parent, depth, enough, bits)
                              : pack(parent, depth, words * kWordBits, bits),
                   words * kWordBits);
      if (rows == 0 && !enters_empty(depth)) return;
      has_all_rows = rows < (words == 1 ? enough : words * kWordBits);
      leaf = {bits, items_, words_for(rows), -1};
      thinning = 1;
      mute_excluded(depth, leaf.words, bits);
      worker_.sync();
    }
    const int most_halves = most((rows + 31) >> 5, 1);
    const bool has_bulk = leaf.pick < 0 && rows >= (Sink::kWantsOnce ? 56 : 24);

    // Vectors are laid from the end, so that the partial one has the fewest partners.
    const int width = worker_.width();
    for (int end = items_ - share * width; end > lowest; end -= share_count * width) {
      if constexpr (!Sink::kWantsOnce) worker_.pulse();
      const int vector = end - width;
      const int sparsest = most(vector, lowest);
      const int last = partners_[end - 1];
      // Two values of one column never meet, so the quick look stops short of such pairs.
      const int bulk_end = !has_bulk || size_[sparsest] > 2 ? 0
                           : all_values_                    ? partners_[sparsest]
                                                            : last + 3;
      for (int item = first, count = 0; item < last; item += count) {
        count = least(32, last - item);
        if (item + 4 <= bulk_end && size_[item] <= 2) {
          count = least(32, (bulk_end - item) & ~3);
          if (all_common<Sink::kWantsOnce>(worker_, leaf.bits, vector, item, count)) continue;
        }
        const int halves = least(halves_for(item, sparsest, thinning), most_halves);
        const auto rare = worker_.keep_below(
            rare_pairs<Sink::kWantsOnce>(worker_, halves, leaf, vector, item, count),
            partners_ + vector, item);
        if constexpr (Sink::kCounts) {
          // A filter that saw every row is exact.
          if (has_all_rows && halves == most_halves && halves <= 2 * kFilterWords &&
              item >= first_clean_) {
            sink_.count(*job_, worker_.count_bits(rare));
            continue;
          }
        }
        worker_.for_each_lane(rare, [&](int lane, std::uint32_t bits) TWAY_LAMBDA {
          tuple_[depth + 1] = literal_[vector + lane];
          if (!is_sampled(depth + 2)) return;
          for (; bits != 0; bits &= bits - 1) {
            settle_pair(parent, depth, item + lowest_bit(bits), vector + lane);
          }
        });
      }
    }
  }

  template <class Level>
  TWAY_KERNEL void settle_pair(const Level parent, int depth, int a, int b) {
    tuple_[depth + 1] = literal_[a];
    tuple_[depth + 2] = literal_[b];
    if (!excluded(depth + 1) && !excluded(depth + 2)) settle(parent, depth, a, b);
  }

  /// Counts the holders of the pick at `depth` with items `a` and `b`, and reports the tuple.
  template <class Level>
  TWAY_KERNEL void settle(const Level parent, int depth, int a, int b) {
    constexpr int kTooMany = Sink::kWantsOnce ? 2 : 1;
    const int pick = pick_[depth];
    int holders = 0;
    int holder_word = 0;
    for (int word = 0; word < parent.words;) {
      // Looking only now and then saves more in mispredicted branches than it wastes.
      for (const int end = least(word + 8, parent.words); word < end; ++word) {
        const int count =
            count_bits(parent.at(word, pick) & parent.at(word, a) & parent.at(word, b));
        holders += count;
        holder_word += count * word;
      }
      if (holders >= kTooMany) return;
    }
    if (scan_.goal.is_repeat(job_->term, tuple_)) return;
    if constexpr (Sink::kWantsOnce) {
      if (holders == 1) {
        const Word bit =
            parent.at(holder_word, pick) & parent.at(holder_word, a) & parent.at(holder_word, b);
        sink_.once(*job_, tuple_, strength_,
                   row_of(depth, holder_word * kWordBits + lowest_bit(bit)));
        return;
      }
    }
    if constexpr (Sink::kWantsNone) {
      for (int last = depth + 1; may_be_invalid_ && last < strength_; ++last) {
        if (!scan_.masks.allows_last(tuple_, last)) return;
      }
      sink_.none(*job_, tuple_, strength_);
    }
  }

  /// The row of the array that lies at a position of the level at `depth`.
  [[nodiscard]] TWAY_KERNEL int row_of(int depth, int position) const {
    if (depth == 0 && !is_tall_triple_) return position;
    for (--depth; depth > 0; --depth) position = nth_row(level(depth), pick_[depth], position);
    return nth_row(root(), 0, position);
  }

  template <class Level>
  static TWAY_KERNEL int nth_row(const Level from, int item, int n) {
    for (int word = 0;; ++word) {
      const Word rows = from.at(word, item);
      if (n < count_bits(rows)) return word * kWordBits + Worker::nth_bit(rows, n);
      n -= count_bits(rows);
    }
  }

  const Worker& worker_;
  const Scan& scan_;
  Sink& sink_;
  const ScanJob* job_ = nullptr;
  int strength_ = 0;
  bool all_values_ = false, empty_ = true, is_tall_triple_ = false;
  bool may_be_invalid_ = false;  ///< the cells of a search's rows never are, and skip the masks

  Word* levels_;  ///< shared by the worker's threads
  std::size_t level_size_;
  // This thread's own, for each depth.
  Literal* tuple_;
  int *pick_, *words_;
};

/// Runs a scan on the team. `with_sink(worker, scan_into)` makes a sink and passes it on.
template <class Team, class WithSink>
TWAY_KERNEL void run_scan(Team& team, const Scan& scan, const WithSink& with_sink) {
  if (scan.job_count == 0) return;
  const int parts = (team.tasks_for(scan.cost, scan.space.workers) - 1) / scan.job_count + 1;
  const int outer_count = least(parts, most(scan.space.items / 2, 1));
  const int inner_count = (parts - 1) / outer_count + 1;
  const int per_job = outer_count * inner_count;
  team.workers(scan.job_count * per_job, scan.cost, scan.space.workers, [&](auto& worker) {
    with_sink(worker, [&](auto& sink) {
      Scanner scanner(worker, scan, sink);
      for (int task = 0; worker.next(task);) {
        const int part = task % per_job;
        scanner.run(scan.jobs[task / per_job],
                    {part / inner_count, outer_count, part % inner_count, inner_count});
      }
    });
  });
}
