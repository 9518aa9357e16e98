// What kernels know of an array, a goal and its constraints: trivially copyable views of flat
// arrays, valid wherever the kernel runs.
#pragma once

#include "kernels/base.hpp"

namespace tway::kernels {

/// One bit plane over the rows for each literal: the rows that hold a tuple are the AND of its
/// planes. Stored word by word, so that 64 rows of all literals lie together. The last plane
/// belongs to the padding literal and has a bit for every row.
struct Planes {
  Word* bits;
  int stride;

  [[nodiscard]] TWAY_SHARED Word* block(int word) const {
    return bits + static_cast<std::size_t>(word) * stride;
  }
  [[nodiscard]] TWAY_SHARED bool holds(int row, Literal literal) const {
    return (block(row / kWordBits)[literal] & bit_of(row)) != 0;
  }
  TWAY_SHARED void set(int row, Literal literal) const {
    block(row / kWordBits)[literal] |= bit_of(row);
  }
  TWAY_SHARED void clear(int row, Literal literal) const {
    block(row / kWordBits)[literal] &= ~bit_of(row);
  }
  [[nodiscard]] TWAY_SHARED Word holding(int word, const Literal* tuple, int size) const {
    const Word* planes = block(word);
    Word rows = ~Word{0};
    for (int i = 0; i < size; ++i) rows &= planes[tuple[i]];
    return rows;
  }
};

struct Columns {
  const Literal* first;  ///< of each column, and one past the last
  const int* of;         ///< each literal's column
  int count;

  [[nodiscard]] TWAY_SHARED int size(int column) const { return first[column + 1] - first[column]; }
};

/// A column of a factor.
struct Member {
  int column;
  int wanted;  ///< where its values' flags start in `Goal::wanted`
};

struct FactorSpan {
  int begin, end;  ///< members, by rising column
  int picks;
};

struct TermSpan {
  int begin, end;  ///< factors, the widest last
  int strength;
  bool overlaps;   ///< whether an earlier term may have some of its tuples
  Cost cell_cost;  ///< of going through a row's tuples that include one cell
};

/// A place where a column occurs in the goal.
struct Use {
  int term, factor, member;
};

struct Goal {
  Columns columns;
  const TermSpan* terms;
  const FactorSpan* factors;
  const Member* members;
  const std::uint8_t* wanted;
  const int* uses_begin;  ///< for each column, and one past the last
  const Use* uses;        ///< by rising term within a column
  int width;              ///< the greatest strength; lists pad shorter tuples to it
  Literal padding;        ///< held by every row

  [[nodiscard]] TWAY_SHARED bool wants(int member, Literal literal) const {
    const Member& at = members[member];
    return wanted[at.wanted + (literal - columns.first[at.column])] != 0;
  }

  /// Whether an earlier term has this tuple of `term` too. It counts only for the first.
  [[nodiscard]] TWAY_SHARED bool is_repeat(int term, const Literal* tuple) const {
    if (!terms[term].overlaps) return false;
    const int column = columns.of[tuple[0]];
    for (int at = uses_begin[column]; uses[at].term < term; ++at) {
      const TermSpan& earlier = terms[uses[at].term];
      bool has_it = earlier.strength == terms[term].strength;
      for (int factor = earlier.begin; has_it && factor < earlier.end; ++factor) {
        int picks = 0;
        for (int i = 0; i < earlier.strength; ++i) picks += offers(factor, tuple[i]) ? 1 : 0;
        has_it = picks == factors[factor].picks;
      }
      if (has_it) return true;
    }
    return false;
  }

  [[nodiscard]] TWAY_SHARED bool offers(int factor, Literal literal) const {
    const int column = columns.of[literal];
    for (int at = uses_begin[column]; at < uses_begin[column + 1]; ++at) {
      if (uses[at].factor == factor) return wants(uses[at].member, literal);
    }
    return false;
  }
};

/// A tuple that random rows would seldom hold is hard to cover again, so it weighs more from the
/// start. Rarities are logarithms, and add up.
struct Rarity {
  static constexpr int kSteps = 48;
  const int* of_literal;  ///< 0 for the padding; the sum starts from the entry before the first
  std::uint8_t weights[kSteps];

  [[nodiscard]] TWAY_SHARED int weight(const Literal* tuple, int size) const {
    int sum = of_literal[-1];
    for (int i = 0; i < size; ++i) sum += of_literal[tuple[i]];
    return weights[least(most(sum, 0), kSteps - 1)];
  }
};

/// The words of a literal's exclusion mask that are not all zero.
struct MaskSpan {
  std::size_t at;
  int first_word, words;
  bool in_long_tuple;  ///< whether the literal is in a forbidden tuple of three or more
  bool is_dead;        ///< or in one by itself
};

/// A node of a trie in depth-first order. A node with no child ends a forbidden tuple.
struct TrieNode {
  Literal literal;
  int skip;  ///< the node after its subtree
};

/// Forbidden tuples. For each literal: a bit mask of the literals that cannot share a row with it,
/// and a trie of the rest of each forbidden tuple that it is in.
struct Masks {
  const MaskSpan* spans;
  const Word* excluded;
  const int* trie_begin;  ///< for each literal, and one past the last
  const TrieNode* trie;

  [[nodiscard]] TWAY_SHARED bool excludes_any(Literal literal) const {
    return spans[literal].words != 0;
  }

  /// Whether the literal is in a forbidden tuple with others.
  [[nodiscard]] TWAY_SHARED bool mentions(Literal literal) const {
    return excludes_any(literal) || spans[literal].in_long_tuple;
  }

  [[nodiscard]] TWAY_SHARED bool excludes(Literal a, Literal b) const {
    const MaskSpan& span = spans[a];
    const auto word = static_cast<unsigned>(b / kWordBits - span.first_word);
    return word < static_cast<unsigned>(span.words) && (excluded[span.at + word] & bit_of(b)) != 0;
  }

  /// Whether `tuple[last]` is excluded by a literal before it.
  [[nodiscard]] TWAY_SHARED bool excludes_last(const Literal* tuple, int last) const {
    for (int i = 0; i < last; ++i) {
      if (excludes(tuple[last], tuple[i])) return true;
    }
    return false;
  }

  /// Whether `literal`, with the literals that `held` is true of, makes no forbidden tuple.
  template <class Held>
  [[nodiscard]] TWAY_SHARED bool allows(Literal literal, const Held& held) const {
    for (int node = trie_begin[literal], end = trie_begin[literal + 1]; node < end;) {
      const TrieNode at = trie[node];
      const bool enters = at.literal == literal || held(at.literal);
      if (enters && at.skip == node + 1) return false;
      node = enters ? node + 1 : at.skip;
    }
    return true;
  }

  /// Whether a row may take `literal` in place of what it has in that column. Adds to `work`, since
  /// a solver's rules can make long walks.
  [[nodiscard]] TWAY_SHARED bool allows(const Columns& columns, const Literal* row, Literal literal,
                                        int& work) const {
    constexpr int kShortWalk = 16;
    const int nodes = trie_begin[literal + 1] - trie_begin[literal];
    if (nodes > kShortWalk && !spans[literal].in_long_tuple && !spans[literal].is_dead) {
      // A literal that excludes many values of each column is quicker to test against the cells.
      const MaskSpan span = spans[literal];
      const Literal end =
          least((span.first_word + span.words) * kWordBits, columns.first[columns.count]);
      const int first = columns.of[span.first_word * kWordBits];
      const int last = columns.of[end - 1];
      if (2 * (last - first) < nodes) {
        int column = first;
        while (column <= last && (row[column] == kFree || !excludes(literal, row[column])))
          ++column;
        work += 3 * (column - first);
        return column > last;
      }
    }
    return allows(literal, [&](Literal other) {
      work += 3;
      return row[columns.of[other]] == other;
    });
  }

  [[nodiscard]] TWAY_SHARED bool allows(const Columns& columns, const Literal* row,
                                        Literal literal) const {
    int work = 0;
    return allows(columns, row, literal, work);
  }

  /// Whether `tuple[last]` makes no forbidden tuple of three or more with the literals before it.
  [[nodiscard]] TWAY_SHARED bool allows_last(const Literal* tuple, int last) const {
    if (last < 2 || !spans[tuple[last]].in_long_tuple) return true;
    return allows(tuple[last], [&](Literal other) {
      bool held = false;
      for (int i = 0; i < last; ++i) held |= tuple[i] == other;
      return held;
    });
  }

  /// The first allowed value of a column, going round from a random one; `kFree` if there is none.
  [[nodiscard]] TWAY_SHARED Literal any_allowed(const Columns& columns, const Literal* row,
                                                int column, Random& random) const {
    const int size = columns.size(column);
    for (int tried = 0, value = random.below(size); tried < size; ++tried) {
      if (allows(columns, row, columns.first[column] + value)) return columns.first[column] + value;
      if (++value == size) value = 0;
    }
    return kFree;
  }

  /// Fills a row's free cells, from `preferred` (which may be null) where that is allowed. Needs
  /// closed masks, under which a row that holds no forbidden tuple can always be completed.
  TWAY_SHARED void complete(const Columns& columns, Literal* row, const Literal* preferred,
                            Random& random) const {
    for (int seen = 0, column = random.below(columns.count); seen < columns.count; ++seen) {
      if (row[column] == kFree) {
        const bool keep = preferred != nullptr && allows(columns, row, preferred[column]);
        row[column] = keep ? preferred[column] : any_allowed(columns, row, column, random);
      }
      if (++column == columns.count) column = 0;
    }
  }
};

/// The allowed value of most gain, or -1 if none gains. Ties go to the first from `row` round,
/// which spreads the values evenly over the rows.
template <class Gain, class Allowed>
TWAY_SHARED int best_value(Gain* gain, int values, int row, const Allowed& allowed) {
  for (;;) {
    int best = -1;
    Gain best_gain = 0;
    for (int seen = 0, value = row % values; seen < values; ++seen) {
      if (gain[value] > best_gain) {
        best = value;
        best_gain = gain[value];
      }
      if (++value == values) value = 0;
    }
    if (best < 0 || allowed(best)) return best;
    gain[best] = 0;
  }
}

/// The order of lists: by first literal, then from the last literal back.
TWAY_SHARED bool tuple_before(const Literal* a, const Literal* b, int width) {
  if (a[0] != b[0]) return a[0] < b[0];
  for (int i = width - 1; i > 0; --i) {
    if (a[i] != b[i]) return a[i] < b[i];
  }
  return false;
}

}  // namespace tway::kernels
