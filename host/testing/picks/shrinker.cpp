#include "testing/picks/shrinker.hpp"

#include <algorithm>
#include <bit>

#include "testing/picks/source.hpp"

namespace tway::detail::picks {
namespace {

/// Candidates that never reach the test are bounded too: by the picks that they hold in all.
constexpr std::uint64_t kMostPicksBuilt = 50'000'000;
/// How far apart two picks may be for one to pass its amount to the other.
constexpr std::size_t kReach = 8;

class Shrinker {
 public:
  Shrinker(const Builder& build, const std::function<bool()>& fails, std::uint64_t max_tests)
      : build_(build), fails_(fails), tests_left_(max_tests) {}

  Picks run(const Picks& picks) {
    if (!builds(picks)) return picks;
    adopt();
    for (Picks before; before != best_ && !is_spent();) {
      before = best_;
      delete_parts();
      lift_parts();
      zero_parts();
      lower_picks();
      if (before == best_) lower_equal_picks();
      if (before == best_) pass_amounts_on();
    }
    return best_;
  }

 private:
  [[nodiscard]] bool is_spent() const { return tests_left_ == 0 || built_ > kMostPicksBuilt; }

  bool builds(const Picks& picks) {
    source_.load(picks);
    try {
      return try_build(build_, picker_, source_);
    } catch (...) {
      return false;  // a builder's own error must not hide the failure in hand
    }
  }

  void adopt() {
    best_ = picker_.picks();
    spans_ = source_.spans();
  }

  bool improves(const Picks& candidate) {
    if (is_spent()) return false;
    const bool built = builds(candidate);
    built_ += candidate.size() + picker_.picks().size() + (built ? 0 : 1'000);
    if (!built || !is_simpler(picker_.picks(), best_)) return false;
    --tests_left_;
    if (!fails_()) return false;
    adopt();
    return true;
  }

  [[nodiscard]] Picks without(std::size_t begin, std::size_t end) const {
    Picks picks = best_;
    picks.erase(picks.begin() + begin, picks.begin() + end);
    return picks;
  }

  /// The ends of this span and of the siblings that follow it.
  [[nodiscard]] std::vector<std::size_t> ends_from(std::size_t index, std::size_t most) const {
    std::vector<std::size_t> ends;
    const int parent = spans_[index].parent;
    for (; index < spans_.size() && spans_[index].parent >= parent && ends.size() < most; ++index) {
      if (spans_[index].parent == parent) ends.push_back(spans_[index].end);
    }
    return ends;
  }

  /// Items are counted by an earlier pick, which is nearly always the first of an enclosing part.
  bool delete_siblings(std::size_t index, std::size_t count) {
    const std::vector<std::size_t> ends = ends_from(index, count);
    const Span span = spans_[index];
    if (ends.size() < count || span.begin == ends.back()) return false;
    Picks candidate = without(span.begin, ends.back());
    for (int outer = span.parent; outer >= 0; outer = spans_[outer].parent) {
      const std::size_t counter = spans_[outer].begin;
      if (counter == span.begin || best_[counter] == 0) continue;
      if (best_[counter] < count) break;
      candidate[counter] -= count;
      if (improves(candidate)) return true;
      candidate[counter] += count;
      break;
    }
    return count == 1 && improves(candidate);
  }

  /// Runs of items double while they can go, so that a long list takes few tests.
  void delete_parts() {
    for (std::size_t index = 0; index < spans_.size() && !is_spent(); ++index) {
      for (std::size_t count = 1; count > 0 && index < spans_.size();)
        count = delete_siblings(index, count) ? count * 2 : count / 2;
    }
  }

  /// Puts a part in the place of one that encloses it, such as a subtree in place of its tree.
  void lift_parts() {
    constexpr int kLevels = 4;
    for (std::size_t index = 0; index < spans_.size() && !is_spent(); ++index) {
      const Span inner = spans_[index];
      int outer = inner.parent;
      for (int level = 0; level < kLevels && outer >= 0; ++level, outer = spans_[outer].parent) {
        const Span span = spans_[outer];
        if (span.begin == inner.begin) continue;
        Picks candidate = without(inner.end, span.end);
        candidate.erase(candidate.begin() + span.begin, candidate.begin() + inner.begin);
        if (!improves(candidate)) continue;
        index = outer;
        break;
      }
    }
  }

  void zero_parts() {
    for (std::size_t index = 0; index < spans_.size() && !is_spent(); ++index) {
      const Span span = spans_[index];
      if (span.end - span.begin < 2) continue;
      Picks candidate = best_;
      std::fill(candidate.begin() + span.begin, candidate.begin() + span.end, 0);
      if (candidate != best_ && !improves(candidate)) {
        // The simplest form of a part may need fewer picks than it has now.
        candidate.erase(candidate.begin() + span.begin + 1, candidate.begin() + span.end);
        improves(candidate);
      }
    }
  }

  /// The positions hold the same pick.
  void lower_together(const std::vector<std::size_t>& positions) {
    lower(best_[positions.front()], [&](std::uint64_t pick) {
      if (positions.back() >= best_.size()) return false;
      Picks candidate = best_;
      for (const std::size_t position : positions) candidate[position] = pick;
      return improves(candidate);
    });
  }

  void lower_picks() {
    for (std::size_t i = 0; i < best_.size() && !is_spent(); ++i) lower_together({i});
  }

  void lower_equal_picks() {
    for (std::size_t i = 0; i < best_.size() && !is_spent(); ++i) {
      if (best_[i] == 0) continue;
      std::vector<std::size_t> positions;
      for (std::size_t j = i; j < best_.size(); ++j) {
        if (best_[j] == best_[i]) positions.push_back(j);
      }
      if (positions.size() > 1) lower_together(positions);
    }
  }

  /// For failures that need a total, or two values in either order.
  void pass_amounts_on() {
    for (std::size_t from = 0; from < best_.size() && !is_spent(); ++from) {
      for (std::size_t to = from + 1; to < std::min(from + kReach, best_.size()); ++to) {
        lower(best_[from], [&](std::uint64_t pick) {
          if (to >= best_.size() || pick >= best_[from]) return false;
          Picks candidate = best_;
          candidate[to] += candidate[from] - pick;
          candidate[from] = pick;
          return improves(candidate);
        });
      }
    }
  }

  const Builder& build_;
  const std::function<bool()>& fails_;
  std::uint64_t tests_left_;
  std::uint64_t built_ = 0;
  ScriptSource source_;
  Picker picker_;
  Picks best_;
  std::vector<Span> spans_;
};

}  // namespace

bool is_simpler(const Picks& a, const Picks& b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

Picks shrunk(const Builder& build, const std::function<bool()>& fails, const Picks& picks,
             std::uint64_t max_tests) {
  return Shrinker(build, fails, max_tests).run(picks);
}

bool lower(std::uint64_t pick, const std::function<bool(std::uint64_t)>& keeps) {
  constexpr std::uint64_t kTriedInTurn = 4;
  for (std::uint64_t low = 0; low < std::min(pick, kTriedInTurn); ++low) {
    if (keeps(low)) return true;
  }
  const std::uint64_t start = pick;
  // Signs alternate, so steps of two keep a number's sign. Short steps pass values that a filter
  // refuses, where a bisection stops.
  for (std::uint64_t step = std::bit_floor(pick); step > 0; step /= 2) {
    if (pick >= step && pick - step >= kTriedInTurn && keeps(pick - step)) pick -= step;
  }
  for (std::uint64_t step = 3; step <= 10 && pick == start && pick > step; ++step) {
    if (keeps(pick - step)) pick -= step;
  }
  return pick != start;
}

}  // namespace tway::detail::picks
