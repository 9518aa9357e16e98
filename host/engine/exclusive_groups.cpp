#include "engine/exclusive_groups.hpp"

#include <algorithm>

namespace tway {
namespace {

constexpr std::size_t kMostGroups = 32, kSmallestGroup = 3;
constexpr double kWorkPerPair = 3;

class GroupFinder {
 public:
  GroupFinder(const Problem& problem, int factor, double& work)
      : layout_(problem.layout), masks_(problem.constraints.masks().view()), work_(work) {
    const std::vector all(kernels::words_for(layout_.literals()), ~kernels::Word{0});
    const kernels::FactorSpan span = problem.tables.factors[factor];
    for (int member = span.begin; member < span.end; ++member) {
      for (const Literal literal : problem.wanted_literals(member)) {
        if (masks_.excludes_any(literal))
          pool_.push_back({.literal = literal, .rivals = excluded_by(literal, all)});
      }
    }
    std::ranges::stable_sort(pool_, std::greater(), &Entry::rivals);
  }

  std::vector<std::vector<Literal>> run() {
    std::vector<std::vector<Literal>> groups;
    for (int seed = 0; seed < std::ssize(pool_) && work_ > 0 && groups.size() < kMostGroups;
         ++seed) {
      if (pool_[seed].is_near_a_group) continue;
      std::vector<Literal> group = grow(seed);
      // As seeds, these would lead to much the same group.
      for (Entry& entry : pool_) entry.is_near_a_group |= 4 * entry.friends <= std::ssize(group);
      if (group.size() >= kSmallestGroup) groups.push_back(std::move(group));
    }
    return groups;
  }

 private:
  struct Entry {
    Literal literal;
    int rivals;          ///< how many it excludes: at first of all literals, then of candidates
    int friends = 0;     ///< members that it may share a row with, itself included
    int friend_xor = 0;  ///< of their places, so the friend's own if there is one
    bool is_member = false, is_near_a_group = false;
  };

  int excluded_by(Literal literal, const std::vector<kernels::Word>& among) {
    const kernels::MaskSpan span = masks_.spans[literal];
    int count = 0;
    for (int word = 0; word < span.words; ++word)
      count += kernels::count_bits(masks_.excluded[span.at + word] & among[span.first_word + word]);
    work_ -= span.words;
    return count;
  }

  /// Joins the group, or leaves it.
  void flip(int place) {
    const Literal literal = pool_[place].literal;
    const int column = layout_.column_of(literal);
    const int change = (pool_[place].is_member = !pool_[place].is_member) ? 1 : -1;
    for (Entry& other : pool_) {
      const bool is_rival = other.literal != literal && layout_.column_of(other.literal) == column;
      if (is_rival || masks_.excludes(literal, other.literal)) continue;
      other.friends += change;
      other.friend_xor ^= place;
    }
    work_ -= kWorkPerPair * static_cast<double>(pool_.size());
  }

  /// The places of those that could join now. Those that exclude most of the others come first.
  std::vector<int> candidates() {
    std::vector<kernels::Word> among(kernels::words_for(layout_.literals()));
    std::vector<int> places;
    for (int place = 0; place < std::ssize(pool_); ++place) {
      if (pool_[place].friends != 0) continue;
      places.push_back(place);
      among[pool_[place].literal / kernels::kWordBits] |= kernels::bit_of(pool_[place].literal);
    }
    for (const int place : places) pool_[place].rivals = excluded_by(pool_[place].literal, among);
    std::ranges::stable_sort(places, std::greater(), [&](int at) { return pool_[at].rivals; });
    return places;
  }

  /// After a greedy start, each member gives way to one that excludes less, such as a feature to
  /// its parent, since that goes with more of another group.
  std::vector<Literal> grow(int seed) {
    for (Entry& entry : pool_) {
      entry.friends = entry.friend_xor = 0;
      entry.is_member = false;
    }
    flip(seed);
    for (const int place : candidates()) {
      if (pool_[place].friends == 0 && work_ > 0) flip(place);
    }
    for (int place = static_cast<int>(pool_.size()) - 1; place >= 0 && work_ > 0; --place) {
      const Entry& entry = pool_[place];
      if (entry.friends == 1 && entry.friend_xor < place) flip(entry.friend_xor);
      if (entry.friends == 0) flip(place);
    }
    std::vector<Literal> group;
    for (const Entry& entry : pool_) {
      if (entry.is_member) group.push_back(entry.literal);
    }
    return group;
  }

  const Layout& layout_;
  kernels::Masks masks_;
  double& work_;
  std::vector<Entry> pool_;  ///< those that exclude most come first
};

}  // namespace

std::vector<std::vector<Literal>> exclusive_groups(const Problem& problem, int factor,
                                                   double& work) {
  return GroupFinder(problem, factor, work).run();
}

}  // namespace tway
