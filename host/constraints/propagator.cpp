#include "constraints/propagator.hpp"

#include <algorithm>
#include <utility>

namespace tway {

Propagator::Propagator(const Layout& layout)
    : layout_(layout),
      state_(layout.literals(), State::kOpen),
      held_(layout.columns(), kFree),
      watches_(layout.literals()) {
  for (int column = 0; column < layout.columns(); ++column) {
    left_.push_back(layout.size(column));
    if (layout.size(column) == 1) hold(layout.first(column));
  }
  settled_ = trail_.size();
}

bool Propagator::forbid(Tuple tuple) {
  reset();
  if (std::ranges::any_of(tuple, [&](Literal literal) { return is_excluded(literal); }))
    return true;
  std::erase_if(tuple, [&](Literal literal) { return is_held(literal); });
  if (tuple.size() < 2) {
    const bool possible = !tuple.empty() && exclude(tuple[0]);
    settled_ = trail_.size();
    return possible;
  }
  const int index = tuple.size() == 2 ? -1 : static_cast<int>(tuples_.size());
  watches_[tuple[0]].push_back({.blocker = tuple[1], .tuple = index});
  watches_[tuple[1]].push_back({.blocker = tuple[0], .tuple = index});
  if (index >= 0) tuples_.push_back(std::move(tuple));
  return true;
}

bool Propagator::hold(Literal literal) { return decide(literal, State::kHeld); }

bool Propagator::exclude(Literal literal) { return decide(literal, State::kExcluded); }

void Propagator::undo_to(std::size_t mark) {
  for (; trail_.size() > mark; trail_.pop_back()) {
    const Literal literal = trail_.back();
    if (is_held(literal)) {
      held_[layout_.column_of(literal)] = kFree;
    } else {
      ++left_[layout_.column_of(literal)];
    }
    state_[literal] = State::kOpen;
  }
}

bool Propagator::decide(Literal literal, State state) {
  const std::size_t mark = trail_.size();
  bool consistent = enqueue(literal, state);
  for (std::size_t next = mark; consistent && next < trail_.size(); ++next) {
    consistent = is_held(trail_[next]) ? follow_held(trail_[next]) : follow_excluded(trail_[next]);
  }
  if (!consistent) undo_to(mark);
  return consistent;
}

bool Propagator::enqueue(Literal literal, State state) {
  if (state_[literal] != State::kOpen) return state_[literal] == state;
  const int column = layout_.column_of(literal);
  if (state == State::kHeld) {
    if (held_[column] != kFree) return false;
    held_[column] = literal;
  } else {
    --left_[column];
  }
  state_[literal] = state;
  trail_.push_back(literal);
  return true;
}

bool Propagator::follow_excluded(Literal literal) {
  const int column = layout_.column_of(literal);
  if (held_[column] != kFree || left_[column] > 1) return true;
  for (Literal last = layout_.first(column); last < layout_.end(column); ++last) {
    if (!is_excluded(last)) return enqueue(last, State::kHeld);
  }
  return false;
}

bool Propagator::follow_held(Literal literal) {
  const int column = layout_.column_of(literal);
  for (Literal other = layout_.first(column); other < layout_.end(column); ++other) {
    if (other != literal) enqueue(other, State::kExcluded);
  }
  std::vector<Watch>& watches = watches_[literal];
  for (std::size_t i = 0; i < watches.size();) {
    Watch& watch = watches[i];
    if (watch.tuple >= 0 && !is_excluded(watch.blocker)) {
      Tuple& tuple = tuples_[watch.tuple];
      if (tuple[0] == literal) std::swap(tuple[0], tuple[1]);
      watch.blocker = tuple[0];
      const auto other =
          std::find_if(tuple.begin() + 2, tuple.end(), [&](Literal l) { return !is_held(l); });
      if (other != tuple.end()) {
        std::swap(tuple[1], *other);
        watches_[tuple[1]].push_back(watch);
        watch = watches.back();
        watches.pop_back();
        continue;
      }
    }
    if (!enqueue(watch.blocker, State::kExcluded)) return false;
    ++i;
  }
  return true;
}

}  // namespace tway
