#include "constraints/constraints.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "constraints/closure.hpp"
#include "constraints/pair_closure.hpp"

namespace tway {
namespace {

// Bounds on all rules together, so that no model can hang or fill the memory here.
constexpr std::size_t kMaxGivenTuples = 2'000'000;
constexpr std::size_t kMaxImpliedPairs = 30'000'000;
constexpr std::int64_t kGroupBudgets = 10;
// The masks of pairs are the quickest, so they are worth more.
constexpr std::int64_t kMoreForPairs = 4;

// Diagrams are tried after this many searches, and again each time there have been four times as
// many, with about the time that the searches have taken. Short jobs thus never pay for them.
constexpr std::int64_t kSearchesBeforeDiagrams = 256;
constexpr std::int64_t kDiagramStepsPerSearch = 256;
constexpr std::int64_t kMaxDiagramSteps = 1 << 24;
constexpr std::size_t kMaxDiagramColumns = 256;
// Most searches of a diagram end within this many steps, sooner than a walk through an open group's
// masks. The others are mostly refusals, which the masks find sooner.
constexpr int kShortSearch = 256;

struct Group {
  std::vector<int> columns;
  std::vector<const Rule*> rules;
  std::vector<Tuple> given;
  bool masked = true;
};

bool too_long(const Tuple& tuple) { return tuple.size() > MaskTables::kLongestTuple; }

}  // namespace

Constraints::Constraints(const Model& model, const Layout& layout, std::function<void()> poll,
                         std::int64_t closure_budget)
    : layout_(layout),
      poll_(std::move(poll)),
      rules_(model),
      group_(connected_columns(layout, rules_)),
      open_(layout.columns()),
      dead_(layout.literals()),
      diagram_of_(layout.columns()),
      values_(layout.columns()),
      empty_row_(layout.columns(), kFree) {
  close_groups(closure_budget);
  if (std::ranges::any_of(forbidden_, &Tuple::empty)) refuse_model();
  refresh_masks();
  if (!closed()) find_dead_values();
  for (const Tuple& tuple : forbidden_) {
    if (tuple.size() == 1) dead_[tuple[0]] = true;
  }
}

int Constraints::constrained_columns() const {
  return layout_.columns() - static_cast<int>(std::ranges::count(group_, -1));
}

void Constraints::close_groups(std::int64_t budget) {
  if (rules_.all().empty()) return;
  std::map<int, Group> groups;
  for (int column = 0; column < layout_.columns(); ++column) {
    if (group_[column] >= 0) groups[group_[column]].columns.push_back(column);
  }
  std::size_t given = 0;
  for (const Rule& rule : rules_.all()) {
    if (poll_ && rule.number % 64 == 0) poll_();
    Group& group = groups[rule.columns.empty() ? -1 : group_[layout_.position_of(rule.columns[0])]];
    group.rules.push_back(&rule);
    auto tuples = given < kMaxGivenTuples ? breaking_tuples(rule, layout_, values_) : std::nullopt;
    if (!tuples || std::ranges::any_of(*tuples, too_long)) {
      unmasked_.push_back(&rule);
      group.masked = false;
    }
    if (!tuples) continue;
    given += tuples->size();
    std::ranges::move(*tuples, std::back_inserter(group.given));
  }

  Closure closure(layout_);
  std::int64_t shared_budget = kGroupBudgets * budget;
  for (auto& [number, group] : groups) {
    // Small groups close in a few steps, even after large ones have used the shared budget up.
    const auto attempt = [&](std::int64_t most, const auto& close) {
      const std::int64_t allowed = std::clamp(shared_budget, budget / 1000, most);
      std::int64_t left = allowed;
      auto found = group.masked ? close(left) : std::nullopt;
      shared_budget -= allowed - left;
      return found;
    };
    auto minimal = attempt(kMoreForPairs * budget, [&](std::int64_t& left) {
      return close_pairs(layout_, group.given, group.columns, left);
    });
    if (!minimal) {
      minimal = attempt(budget, [&](std::int64_t& left) {
        return closure.close(group.given, group.columns, left);
      });
    }
    if (minimal && std::ranges::none_of(*minimal, too_long)) {
      group.given = std::move(*minimal);
    } else {
      if (!solver_) solver_ = std::make_unique<Solver>(layout_, poll_);
      for (const Rule* rule : group.rules) solver_->add(*rule);
      for (const int column : group.columns) open_[column] = true;
      open_groups_.push_back({.columns = group.columns, .rules = group.rules});
    }
    std::ranges::move(group.given, std::back_inserter(forbidden_));
  }
}

/// Each row that the search finds clears all its values, so it prefers those not yet seen.
void Constraints::find_dead_values() {
  if (!admits(empty_row_.data())) refuse_model();
  kernels::Random random(0);
  std::vector<bool> seen(layout_.literals());
  std::vector<Literal> unseen(layout_.columns());
  for (int column = 0; column < layout_.columns(); ++column) unseen[column] = layout_.first(column);
  for (Literal literal = 0; literal < layout_.literals(); ++literal) {
    if (seen[literal] || !open_[layout_.column_of(literal)]) continue;
    if (poll_) poll_();
    std::vector<Literal> row = empty_row_;
    row[layout_.column_of(literal)] = literal;
    if (!complete(row.data(), unseen.data(), random)) {
      learn({literal});
      continue;
    }
    for (int column = 0; column < layout_.columns(); ++column) {
      seen[row[column]] = true;
      while (seen[unseen[column]] && unseen[column] + 1 < layout_.end(column)) ++unseen[column];
    }
  }
  refresh_masks();
}

void Constraints::refuse_model() {
  throw Error(Error::Kind::kNoValidRow,
              "no row is valid: none can meet " + blame(empty_row_.data()));
}

std::string Constraints::blame(const Literal* row) {
  return conflicting_rules(layout_, rules_.all(), {row, row + layout_.columns()}, poll_);
}

bool Constraints::admits(const Literal* row) {
  trial_.assign(row, row + layout_.columns());
  kernels::Random random(0);
  if (!closed()) return complete(trial_.data(), nullptr, random);
  const kernels::Masks masks = masks_.view();
  return std::ranges::all_of(trial_, [&](Literal literal) {
    return literal == kFree || masks.allows(layout_.view(), row, literal);
  });
}

bool Constraints::admits(const Literal* row, std::span<const Literal> added, Refusal refusal) {
  using Answer = Diagram::Answer;
  if (!masks_allow(row, added, false)) return false;
  const auto is_new_and_open = [&](Literal literal) {
    return open_[layout_.column_of(literal)] && row[layout_.column_of(literal)] != literal;
  };
  if (closed() || std::ranges::none_of(added, is_new_and_open)) return true;

  trial_.assign(row, row + layout_.columns());
  for (const Literal literal : added) trial_[layout_.column_of(literal)] = literal;
  if (const Answer answer = ask_diagrams(row, added, kShortSearch); answer != Answer::kUnknown) {
    return answer == Answer::kYes;
  }
  if (!masks_allow(row, added, true)) return false;
  if (const Answer answer = ask_diagrams(row, added, Diagram::kLongSearch);
      answer != Answer::kUnknown) {
    return answer == Answer::kYes;
  }
  // Growth asks this of every cell, which repays a diagram. The search's repairs do not.
  if (refusal == Refusal::kLikely) count_search();
  kernels::Random random(0);
  return complete_by_search(trial_.data(), nullptr, random, refusal);
}

/// Looks at the added literals of either the open columns or the others.
inline bool Constraints::masks_allow(const Literal* row, std::span<const Literal> added,
                                     bool open) const {
  const kernels::Masks masks = masks_.view();
  for (std::size_t i = 0; i < added.size(); ++i) {
    const int column = layout_.column_of(added[i]);
    if (row[column] == added[i] || open_[column] != open) continue;
    if (!masks.spans[added[i]].in_long_tuple) {
      if (!masks.allows(layout_.view(), row, added[i]) ||
          masks.excludes_last(added.data(), static_cast<int>(i))) {
        return false;
      }
      continue;
    }
    const auto held = [&](Literal other) {
      return row[layout_.column_of(other)] == other ||
             std::find(added.data(), &added[i], other) != &added[i];
    };
    if (!masks.allows(added[i], held)) return false;
  }
  return true;
}

/// About `trial_`, which is the row with the added literals.
Diagram::Answer Constraints::ask_diagrams(const Literal* row, std::span<const Literal> added,
                                          int steps) {
  const Diagram* asked = nullptr;
  for (const Literal literal : added) {
    const int column = layout_.column_of(literal);
    if (!open_[column] || row[column] == literal) continue;
    Diagram* const diagram = diagram_of_[column];
    if (diagram == nullptr) return Diagram::Answer::kUnknown;
    if (std::exchange(asked, diagram) == diagram) continue;
    const Diagram::Answer answer = diagram->admits(trial_.data(), steps);
    if (answer != Diagram::Answer::kYes) return answer;
  }
  return Diagram::Answer::kYes;
}

bool Constraints::admits_tuple(std::span<const Literal> tuple) {
  if (!closed()) return admits(empty_row_.data(), tuple);
  // The bit masks answer for pairs at once, where a trie lists all that a literal excludes.
  const kernels::Masks masks = masks_.view();
  for (int last = 0; last < std::ssize(tuple); ++last) {
    if (dead_[tuple[last]] || masks.excludes_last(tuple.data(), last) ||
        !masks.allows_last(tuple.data(), last))
      return false;
  }
  return true;
}

bool Constraints::accepts(const Literal* row) {
  if (unmasked_.empty()) return true;
  layout_.to_values(row, values_);
  return std::ranges::all_of(unmasked_, [&](const Rule* rule) { return rule->accepts(values_); });
}

bool Constraints::complete(Literal* row, const Literal* preferred, kernels::Random& random,
                           Refusal refusal) {
  // A search also says why a row fails, which the engine's next attempt relies on.
  if (!closed() && !complete_by_diagrams(row, preferred, random)) {
    return complete_by_search(row, preferred, random, refusal);
  }
  masks_.view().complete(layout_.view(), row, preferred, random);
  return true;
}

/// Fills the columns of the open groups; or changes nothing and returns false.
bool Constraints::complete_by_diagrams(Literal* row, const Literal* preferred,
                                       kernels::Random& random) {
  if (!std::ranges::all_of(open_groups_,
                           [](const OpenGroup& group) { return group.diagram.has_value(); })) {
    return false;
  }
  const kernels::Masks masks = masks_.view();
  for (int column = 0; column < layout_.columns(); ++column) {
    if (open_[column] || group_[column] < 0 || row[column] == kFree) continue;
    if (!masks.allows(layout_.view(), row, row[column])) return false;
  }
  guess_.assign(row, row + layout_.columns());
  for (OpenGroup& group : open_groups_) {
    if (group.diagram->complete(guess_.data(), preferred, random) != Diagram::Answer::kYes)
      return false;
  }
  std::ranges::copy(guess_, row);
  return true;
}

bool Constraints::complete_by_search(Literal* row, const Literal* preferred,
                                     kernels::Random& random, Refusal refusal) {
  if (refusal == Refusal::kProven) count_search();
  Propagator& state = propagator();
  for (int column = 0; column < layout_.columns(); ++column) {
    if (row[column] != kFree && !state.hold(row[column])) return false;
  }
  const bool filled = fill_by_propagation(preferred, random);
  guess_.resize(layout_.columns());
  for (int column = 0; column < layout_.columns(); ++column) {
    const Literal held = state.held_in(column);
    guess_[column] = held != kFree || preferred == nullptr ? held : preferred[column];
  }
  if (filled && accepts(guess_.data())) {
    std::ranges::copy(guess_, row);
    return true;
  }
  const std::optional<bool> solved = refusal == Refusal::kProven
                                         ? solver_->solve(row, guess_.data())
                                         : solver_->try_to_solve(row, guess_.data());
  if (solved == false) learn(solver_->failed_literals(row));
  if (solved != true) return false;
  masks_.view().complete(layout_.view(), row, preferred, random);
  return true;
}

void Constraints::count_search() {
  const auto count = static_cast<std::uint64_t>(++searches_);
  const bool is_power_of_four = std::has_single_bit(count) && std::countr_zero(count) % 2 == 0;
  std::int64_t budget = searches_ * kDiagramStepsPerSearch;
  if (!is_power_of_four || searches_ < kSearchesBeforeDiagrams || budget > kMaxDiagramSteps) return;
  const auto lacking =
      std::ranges::count_if(open_groups_, [](const OpenGroup& group) { return !group.diagram; });
  budget /= std::max<std::int64_t>(lacking, 1);
  for (OpenGroup& group : open_groups_) {
    if (group.diagram || group.columns.empty() || group.columns.size() > kMaxDiagramColumns)
      continue;
    if (poll_) poll_();
    group.diagram = Diagram::build(layout_, group.columns, group.rules, budget);
    if (!group.diagram) continue;
    for (const int column : group.columns) diagram_of_[column] = &*group.diagram;
  }
}

/// Most rows need no search. False at the first dead end.
bool Constraints::fill_by_propagation(const Literal* preferred, kernels::Random& random) {
  Propagator& state = *propagator_;
  const int columns = layout_.columns();
  for (int seen = 0, column = random.below(columns); seen < columns; ++seen) {
    while (state.held_in(column) == kFree) {
      Literal literal = preferred != nullptr
                            ? preferred[column]
                            : layout_.first(column) + random.below(layout_.size(column));
      while (state.is_excluded(literal)) {
        if (++literal == layout_.end(column)) literal = layout_.first(column);
      }
      if (!state.hold(literal) && !state.exclude(literal)) return false;
    }
    if (++column == columns) column = 0;
  }
  return true;
}

Propagator& Constraints::propagator() {
  if (!propagator_) {
    propagator_ = std::make_unique<Propagator>(layout_);
    for (const Tuple& tuple : forbidden_) {
      if (!propagator_->forbid(tuple)) refuse_model();
    }
  }
  propagator_->reset();
  return *propagator_;
}

void Constraints::learn(Tuple tuple) {
  std::ranges::sort(tuple);
  if (!propagator().forbid(tuple)) refuse_model();
  forbidden_.push_back(std::move(tuple));
}

void Constraints::learn_refusal(Tuple tuple) {
  std::ranges::sort(tuple);
  for (std::size_t spared = tuple.size(); tuple.size() > 2 && spared-- > 0;) {
    Propagator& state = propagator();
    const auto holds = [&](Literal literal) {
      return literal == tuple[spared] || state.hold(literal);
    };
    if (!std::ranges::all_of(tuple, holds))
      tuple.erase(tuple.begin() + static_cast<std::ptrdiff_t>(spared));
  }
  // Longer ones can be millions, and would slow propagation down more than they help it.
  if (tuple.size() > 2) {
    forbidden_.push_back(std::move(tuple));
  } else if (refused_pairs_.insert(tuple).second) {
    learn(std::move(tuple));
  }
}

void Constraints::learn_pairs() {
  for (Literal literal = 0; literal < layout_.literals(); ++literal) {
    const int column = layout_.column_of(literal);
    if (!open_[column] || implied_.size() > kMaxImpliedPairs) continue;
    if (poll_) poll_();
    Propagator& state = propagator();
    const std::size_t mark = state.trail().size();
    state.hold(literal);
    for (const Literal other : std::span(state.trail()).subspan(mark)) {
      if (state.is_excluded(other) && layout_.column_of(other) != column) {
        implied_.emplace_back(literal, other);
      }
    }
  }
  refresh_masks();
}

void Constraints::refresh_masks() { masks_ = MaskTables(layout_.literals(), forbidden_, implied_); }

}  // namespace tway
