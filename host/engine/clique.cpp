// A local search for tuples of which no two can share a row. For each literal it keeps a bit for
// each member of the clique that excludes it by propagation. From each row in turn it picks the
// literals that the fewest other rows hold and the most members exclude. That tuple joins if it can
// share a row with no member, and takes the place of a member if that is the only one.
#include <algorithm>
#include <ranges>

#include "engine/bounds.hpp"

namespace tway {
namespace {

using kernels::count_bits;
using kernels::kWordBits;
using kernels::Word;

// Up to this many members that the bits do not rule out are each tried by propagation.
constexpr int kMostDoubts = 6;
constexpr std::uint64_t kSetUpPerCell = 4;

class Clique {
 public:
  Clique(Problem& problem, const kernels::TermSpan& term, std::span<const Literal> cells, int rows,
         kernels::Random random)
      : problem_(problem),
        term_(term),
        state_(problem.constraints.propagator()),
        random_(random),
        words_(kernels::words_for(rows + 1)),
        excluders_(static_cast<std::size_t>(problem.layout.literals()) * words_),
        planes_(excluders_.size()) {
    const std::size_t columns = problem.layout.columns();
    for (int row = 0; row < rows; ++row) {
      for (const Literal literal : cells.subspan(row * columns, columns))
        plane(literal)[row / kWordBits] |= kernels::bit_of(row);
    }
  }

  [[nodiscard]] int size() const { return static_cast<int>(members_.size()); }
  [[nodiscard]] std::uint64_t work() const { return work_; }

  void offer(const Literal* row) {
    doubts_.assign(kernels::words_for(size()), ~Word{0});
    if (size() % kWordBits != 0) doubts_.back() = kernels::bit_of(size()) - 1;
    holders_.assign(words_, ~Word{0});
    Tuple tuple;
    for (int factor = term_.begin; factor < term_.end; ++factor) {
      for (int pick = 0; pick < problem_.tables.factors[factor].picks; ++pick) {
        if (!add_pick(row, problem_.tables.factors[factor], tuple)) return;
      }
    }
    int doubts = 0;
    for (const Word bits : doubts_) doubts += count_bits(bits);
    if (doubts > kMostDoubts) return;
    const std::vector<int> friends = friends_of(tuple);
    // Several give way now and then, so that the search leaves a poor start.
    for (std::size_t lost = 1; lost < friends.size(); ++lost) {
      if (random_.below(4) != 0) return;
    }
    for (const int place : std::views::reverse(friends)) remove(place);
    add(std::move(tuple));
  }

  /// It must not be able to share a row with any member.
  void add(Tuple tuple) {
    members_.push_back(std::move(tuple));
    flip(size() - 1);
  }

 private:
  [[nodiscard]] Word* excluders(Literal literal) {
    return &excluders_[static_cast<std::size_t>(literal) * words_];
  }

  [[nodiscard]] Word* plane(Literal literal) {
    return &planes_[static_cast<std::size_t>(literal) * words_];
  }

  /// The first pick is the best of a few, for variety, and the others the best of all.
  bool add_pick(const Literal* row, kernels::FactorSpan factor, Tuple& tuple) {
    const kernels::Goal goal = problem_.goal();
    const int count = factor.end - factor.begin;
    const int looks = tuple.empty() ? 1 + random_.below(1 + random_.below(count)) : count;
    Literal best = kFree;
    int fewest = 0;
    for (int look = 0, at = random_.below(count); look < looks; ++look, ++at) {
      const int member = factor.begin + (at < count ? at : at - count);
      const Literal literal = row[goal.members[member].column];
      const Word* bits = excluders(literal);
      int left = 0;
      for (std::size_t word = 0; word < doubts_.size(); ++word)
        left += count_bits(doubts_[word] & ~bits[word]);
      for (int word = 0; word < words_; ++word)
        left += count_bits(holders_[word] & plane(literal)[word]);
      if ((best != kFree && left >= fewest) || !goal.wants(member, literal) ||
          std::ranges::count(tuple, literal) != 0) {
        continue;
      }
      best = literal;
      fewest = left;
    }
    work_ += 50 + looks * (4 + words_);
    if (best == kFree) return false;
    tuple.push_back(best);
    for (int word = 0; word < words_; ++word) holders_[word] &= plane(best)[word];
    for (std::size_t word = 0; word < doubts_.size(); ++word)
      doubts_[word] &= ~excluders(best)[word];
    return true;
  }

  bool hold(const Tuple& tuple) {
    const std::size_t mark = state_.trail().size();
    const bool held = std::ranges::all_of(tuple, [&](Literal at) { return state_.hold(at); });
    work_ += 50 + 20 * (state_.trail().size() - mark);
    return held;
  }

  /// The members in doubt that may share a row with the tuple, in rising order.
  std::vector<int> friends_of(const Tuple& tuple) {
    std::vector<int> friends;
    hold(tuple);
    const std::size_t mark = state_.trail().size();
    for (int word = 0; word < std::ssize(doubts_); ++word) {
      for (Word bits = doubts_[word]; bits != 0; bits &= bits - 1) {
        const int place = word * kWordBits + kernels::lowest_bit(bits);
        if (hold(members_[place])) friends.push_back(place);
        state_.undo_to(mark);
      }
    }
    state_.reset();
    return friends;
  }

  /// Sets a member's bits, or clears them again.
  void flip(int place) {
    const std::size_t mark = state_.trail().size();
    hold(members_[place]);
    for (const Literal literal : std::span(state_.trail()).subspan(mark)) {
      if (state_.is_excluded(literal))
        excluders(literal)[place / kWordBits] ^= kernels::bit_of(place);
    }
    state_.reset();
  }

  void remove(int place) {
    const int last = size() - 1;
    flip(last);
    if (place != last) {
      flip(place);
      members_[place] = std::move(members_[last]);
      flip(place);
    }
    members_.pop_back();
  }

  const Problem& problem_;
  const kernels::TermSpan& term_;
  Propagator& state_;
  kernels::Random random_;
  int words_;
  std::vector<Word> excluders_, planes_;  ///< [literal][word]
  std::vector<Word> holders_;             ///< the rows that hold the picks so far
  std::vector<Word> doubts_;              ///< the members that no pick so far is excluded by
  std::vector<Tuple> members_;
  std::uint64_t work_ = 0;
};

/// The most members that it reaches. `start` has padded tuples that exclude each other.
int grow_clique(Problem& problem, std::span<const Literal> cells, std::span<const Literal> start,
                std::uint64_t work, kernels::Random random, Monitor& monitor) {
  const std::size_t columns = problem.layout.columns();
  const std::size_t width = problem.tables.width;
  const auto rows = static_cast<int>(cells.size() / columns);
  const auto& term =
      *std::ranges::max_element(problem.tables.terms, {}, &kernels::TermSpan::strength);
  Clique clique(problem, term, cells, rows, random);
  for (; !start.empty() && clique.work() < work; start = start.subspan(width)) {
    if (clique.size() % 64 == 0) monitor.poll();
    const std::span<const Literal> tuple = problem.unpadded(start.data());
    clique.add({tuple.begin(), tuple.end()});
  }
  int best = clique.size();
  for (std::size_t offer = 0; clique.work() < work && best < rows; ++offer) {
    if (offer % 64 == 0) monitor.poll();
    clique.offer(&cells[offer % rows * columns]);
    best = std::max(best, clique.size());
  }
  return best;
}

}  // namespace

int bound_by_clique(Problem& problem, std::span<const Literal> cells, std::uint64_t work,
                    kernels::Random random, Monitor& monitor) {
  const std::vector<Literal> densest = tuples_of_densest_columns(problem, cells, work / 4);
  if (densest.empty()) return 0;
  const int bound = static_cast<int>(densest.size() / problem.tables.width);
  if (kSetUpPerCell * cells.size() > work) return bound;
  // The densest tuples are a good start for some models, and a trap for others.
  return std::max({bound, grow_clique(problem, cells, densest, work / 4, random, monitor),
                   grow_clique(problem, cells, {}, work - work / 4, random, monitor)});
}

}  // namespace tway
