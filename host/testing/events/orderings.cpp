#include "testing/events/orderings.hpp"

#include <algorithm>
#include <cmath>

#include "tway/error.hpp"

namespace tway {
namespace detail::events {
namespace {

constexpr int kMaxStrength = 6;
constexpr double kMostOrderings = 4'000'000;

}  // namespace

OrderingTracker::OrderingTracker(int strength) : strength_(strength) {
  if (strength < 0 || strength > kMaxStrength)
    picks::refuse_definition("the strength of orderings must be from 0 to 6");
}

void OrderingTracker::widen(std::size_t events) {
  if (events == cursors_.size()) return;
  if (std::pow(events, strength_) > kMostOrderings) {
    throw Error(
        Error::Kind::kTooLarge,
        std::to_string(events) + " events have over 4,000,000 orderings; lower the strength");
  }
  cursors_.resize(events);
}

void OrderingTracker::start_run() {
  in_run_.assign(strength_ > 0 ? 1 : 0, 0);
  std::ranges::fill(cursors_, Cursors{});
}

OrderingTracker::NodeId OrderingTracker::next(NodeId node, EventId event) const {
  return event < nodes_[node].next.size() ? nodes_[node].next[event] : 0;
}

void OrderingTracker::add(EventId event) {
  const std::size_t end = in_run_.size();
  for (std::size_t& i = cursors_[event].extended; i < end; ++i) {
    const NodeId node = in_run_[i];
    const int length = nodes_[node].length + 1;
    if (next(node, event) == 0) {
      nodes_[node].next.resize(cursors_.size());
      nodes_[node].next[event] = nodes_.size();
      if (length < strength_) nodes_.push_back({.length = length});
    }
    if (length < strength_) in_run_.push_back(next(node, event));
  }
}

bool OrderingTracker::is_novel(EventId event) {
  std::size_t& i = cursors_[event].known;
  while (i < in_run_.size() && next(in_run_[i], event) != 0) ++i;
  return i < in_run_.size();
}

void OrderingTracker::list(NodeId node, int length, std::vector<bool>& occurred) const {
  const bool exists = length == 0 || node != 0;
  if (length == strength_) return occurred.push_back(exists);
  for (EventId event = 0; event < cursors_.size(); ++event)
    list(exists ? next(node, event) : 0, length + 1, occurred);
}

std::vector<bool> OrderingTracker::occurred() const {
  std::vector<bool> all;
  if (strength_ > 0) list(0, 0, all);
  return all;
}

}  // namespace detail::events

std::size_t Orderings::count() const { return std::count(occurred.begin(), occurred.end(), true); }

bool Orderings::has(const Names& ordering) const {
  if (strength == 0 || std::ssize(ordering) != strength)
    detail::picks::refuse_definition("an ordering must have as many events as the strength");
  std::size_t index = 0;
  for (const std::string& name : ordering) {
    const auto found = std::ranges::find(events, name);
    if (found == events.end()) return false;
    index = index * events.size() + (found - events.begin());
  }
  return occurred[index];
}

std::vector<Orderings::Names> Orderings::missing(std::size_t most) const {
  std::vector<Names> all;
  for (std::size_t index = 0; index < occurred.size() && all.size() < most; ++index) {
    if (occurred[index]) continue;
    Names& ordering = all.emplace_back(strength);
    std::size_t rest = index;
    for (int i = strength - 1; i >= 0; --i, rest /= events.size())
      ordering[i] = events[rest % events.size()];
  }
  return all;
}

}  // namespace tway
