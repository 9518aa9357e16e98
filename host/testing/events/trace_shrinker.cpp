#include "testing/events/trace_shrinker.hpp"

#include <algorithm>

#include "testing/picks/shrinker.hpp"
#include "tway/error.hpp"

namespace tway::detail::events {
namespace {

constexpr std::uint64_t kMostStepsReplayed = 100'000'000;
/// How far apart two events may be that only go together, such as a lock and its release.
constexpr std::size_t kReach = 16;

bool is_simpler(const Trace& a, const Trace& b) {
  if (a.size() != b.size()) return a.size() < b.size();
  return std::ranges::lexicographical_compare(a, b, picks::is_simpler, &Step::picks, &Step::picks);
}

class TraceShrinker {
 public:
  TraceShrinker(Loop& loop, Trace trace, std::uint64_t max_replays)
      : loop_(loop), best_(std::move(trace)), replays_left_(max_replays) {}

  Trace run() && {
    while (delete_kinds() || delete_runs() || lower_picks() || delete_pairs()) {
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] bool is_spent() const { return replays_left_ == 0 || steps_ > kMostStepsReplayed; }

  bool improves(const Trace& candidate) {
    if (is_spent()) return false;
    --replays_left_;
    steps_ += candidate.size();
    try {
      const Ending& ending = loop_.follow(candidate, Loop::Match::kLoosely);
      if (!ending.failed() || !is_simpler(ending.trace, best_)) return false;
      best_ = ending.trace;
      return true;
    } catch (const Error&) {
      return false;  // a bad period in some other state must not hide the failure in hand
    }
  }

  bool can_delete(const std::function<bool(std::size_t)>& is_deleted) {
    if (is_spent()) return false;
    Trace candidate;
    double gap = 0;
    for (std::size_t i = 0; i < best_.size(); ++i) {
      gap += best_[i].gap;
      if (!is_deleted(i)) candidate.emplace_back(best_[i]).gap = rounded_gap(std::exchange(gap, 0));
    }
    return candidate.size() < best_.size() && improves(candidate);
  }

  bool delete_kinds() {
    bool improved = false;
    for (EventId event = 0; event < loop_.machine().event_count(); ++event)
      improved |= can_delete([&](std::size_t i) { return best_[i].event == event; });
    return improved;
  }

  bool delete_runs() {
    bool improved = false;
    for (std::size_t size = (best_.size() + 1) / 2; size > 0; size /= 2) {
      for (std::size_t first = 0; first < best_.size();) {
        if (can_delete([&](std::size_t i) { return i >= first && i < first + size; })) {
          improved = true;
        } else {
          first += size;
        }
      }
    }
    return improved;
  }

  bool delete_pairs() {
    bool improved = false;
    for (std::size_t a = 0; a < best_.size(); ++a) {
      for (std::size_t b = a + 1; b < std::min(a + kReach, best_.size()); ++b)
        improved |= can_delete([&](std::size_t i) { return i == a || i == b; });
    }
    return improved;
  }

  bool lower_picks() {
    bool improved = false;
    for (std::size_t step = 0; step < best_.size(); ++step) {
      const auto exists = [&](std::size_t i) {
        return !is_spent() && step < best_.size() && i < best_[step].picks.size();
      };
      for (std::size_t i = 0; exists(i); ++i) {
        improved |= picks::lower(best_[step].picks[i], [&](std::uint64_t pick) {
          if (!exists(i)) return false;
          Trace candidate = best_;
          candidate[step].picks[i] = pick;
          return improves(candidate);
        });
      }
    }
    return improved;
  }

  Loop& loop_;
  Trace best_;
  std::uint64_t replays_left_;
  std::uint64_t steps_ = 0;
};

}  // namespace

Trace shrunk(Loop& loop, Trace trace, std::uint64_t max_replays) {
  return TraceShrinker(loop, std::move(trace), max_replays).run();
}

}  // namespace tway::detail::events
