// The scan's inner loops. They test a vector of items against a run of others on a few packed rows,
// and can only err by letting a pair through, which the scan then counts exactly.

/// Packed planes, and the rows among them that count: all, or those of the item `pick`.
struct Leaf {
  const Word* bits;
  int stride;
  int words;
  int pick;  ///< -1 for all rows
};

/// For `count` items from `first` on, against a vector of items: bit i of a lane is set if the pair
/// may have no holder (or, with `kOnce`, one) among the first `32 * kHalves` rows.
template <int kHalves, bool kOnce, class Lanes>
TWAY_HOT typename Lanes::Vec rare_pairs(const Lanes& lanes, const Leaf leaf, int vector, int first,
                                        int count) {
  typename Lanes::Vec halves[kHalves + 1];
  const Word* words[(kHalves + 1) / 2];
  TWAY_UNROLL
  for (int half = 0; half < kHalves; half += 2) {
    const Word* word = leaf.bits + (half / 2 < leaf.words ? half / 2 * leaf.stride : 0);
    words[half / 2] = word;
    const Word rows = half / 2 >= leaf.words ? 0 : leaf.pick < 0 ? ~Word{0} : word[leaf.pick];
    lanes.split(word + vector, halves[half], halves[half + 1]);
    halves[half] = lanes.both(halves[half], lanes.splat(&rows, 0));
    halves[half + 1] = lanes.both(halves[half + 1], lanes.splat(&rows, 1));
  }
  auto rare = lanes.zero();
  const auto test = [&](int item) TWAY_LAMBDA {
    auto rows = lanes.both(halves[0], lanes.splat(leaf.bits + item, 0));
    TWAY_UNROLL
    for (int half = 1; half < kHalves; ++half) {
      // Two holders can land on one bit here, and pass for one.
      const auto item_half = lanes.splat(words[half / 2] + item, half % 2);
      rows = lanes.either(rows, lanes.both(halves[half], item_half));
    }
    rare = lanes.shift_in_if_zero(rare, kOnce ? lanes.drop_lowest_bit(rows) : rows);
  };
  // Whole rounds of four spare a mispredicted branch. The caller masks the surplus off.
  for (int item = first + ((count + 3) & ~3); item > first; item -= 4) {
    test(item - 1);
    test(item - 2);
    test(item - 3);
    test(item - 4);
  }
  return rare;
}

template <bool kOnce, class Lanes>
TWAY_KERNEL typename Lanes::Vec rare_sparse_pairs(const Lanes& lanes, int halves, const Leaf leaf,
                                                  int vector, int first, int count) {
  if (halves <= 3) return rare_pairs<3, kOnce>(lanes, leaf, vector, first, count);
  if (halves <= 4) return rare_pairs<4, kOnce>(lanes, leaf, vector, first, count);
  if (halves <= 6) return rare_pairs<6, kOnce>(lanes, leaf, vector, first, count);
  if (halves <= 10) return rare_pairs<10, kOnce>(lanes, leaf, vector, first, count);
  return rare_pairs<2 * kFilterWords, kOnce>(lanes, leaf, vector, first, count);
}

/// `rare_pairs` with at least this many halves.
template <bool kOnce, class Lanes>
TWAY_HOT typename Lanes::Vec rare_pairs(const Lanes& lanes, int halves, const Leaf leaf, int vector,
                                        int first, int count) {
  if (halves == 1) return rare_pairs<1, kOnce>(lanes, leaf, vector, first, count);
  if (halves == 2) return rare_pairs<2, kOnce>(lanes, leaf, vector, first, count);
  return rare_sparse_pairs<kOnce>(lanes, halves, leaf, vector, first, count);
}

/// A quicker first look at pairs of two-valued columns, which does not say which pair it was: true
/// if each has a holder in the first half of a word and, with `kOnce`, another in the second.
/// `count` is rounded up to a multiple of four.
template <bool kOnce, class Lanes>
TWAY_HOT bool all_common(const Lanes& lanes, const Word* word, int vector, int first, int count) {
  typename Lanes::Vec low;
  typename Lanes::Vec high;
  lanes.split(word + vector, low, high);
  const auto holders = [&](int item) TWAY_LAMBDA {
    const auto in_low = lanes.both(low, lanes.splat(word + item, 0));
    return kOnce ? lanes.lesser(in_low, lanes.both(high, lanes.splat(word + item, 1))) : in_low;
  };
  auto lowest = low;
  for (int item = first; item < first + count; item += 4) {
    lowest = lanes.lesser(lowest, lanes.lesser(lanes.lesser(holders(item), holders(item + 1)),
                                               lanes.lesser(holders(item + 2), holders(item + 3))));
  }
  return lanes.none_zero(lowest);
}
