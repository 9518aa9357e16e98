#include "engine/implied_columns.hpp"

#include <algorithm>

namespace tway {
namespace {

/// The columns that have a value as soon as `column` has, and not before.
std::vector<int> decided_by(int column, const Layout& layout, Propagator& state) {
  std::vector<int> decided;
  bool first = true;
  for (Literal literal = layout.first(column); literal < layout.end(column); ++literal) {
    const std::size_t mark = state.trail().size();
    if (!state.hold(literal)) continue;
    for (const Literal other : std::span(state.trail()).subspan(mark)) {
      if (first && state.is_held(other) && other != literal)
        decided.push_back(layout.column_of(other));
    }
    std::erase_if(decided, [&](int other) { return state.held_in(other) == kFree; });
    state.undo_to(mark);
    first = false;
    if (decided.empty()) break;
  }
  return decided;
}

}  // namespace

void drop_implied_columns(Term& term, const Layout& layout, Constraints& constraints) {
  // The column that stands in must be wanted whatever its value.
  if (!term.unwanted.empty() || !constraints.forbids_any()) return;
  Propagator& state = constraints.propagator();
  for (Factor& factor : term.factors) {
    std::vector<bool> kept(layout.columns());
    for (const Column column : factor.columns) kept[layout.position_of(column)] = true;
    auto spare = std::ssize(factor.columns) - factor.strength;
    const auto drop = [&](int column) {
      if (kept[column] && spare-- > 0) kept[column] = false;
    };
    for (int column = 0; column < layout.columns(); ++column) {
      if (state.held_in(column) != kFree) drop(column);
    }
    for (int column = 0; column < layout.columns(); ++column) {
      if (kept[column]) std::ranges::for_each(decided_by(column, layout, state), drop);
    }
    std::erase_if(factor.columns, [&](Column column) { return !kept[layout.position_of(column)]; });
  }
}

}  // namespace tway
