#include "factory/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tway::detail::factory {

Columns::Columns(const Wave& wave, int root)
    : wave_(&wave),
      root_(root),
      picks_(wave[root].width),
      homes_(wave[root].end - root),
      waiting_(wave[root].width) {
  place(root, 0, false);
}

Value Columns::size_of(Column column) const { return static_cast<Value>(picks_[column].size()); }

void Columns::add_value(Column column, Pick pick) {
  if (++values_ > limits::kValues) {
    throw Error(Error::Kind::kTooLarge,
                fmt::format("the tree has more than {} levels in all", limits::kValues));
  }
  picks_[column].push_back(pick);
}

void Columns::place(int part, Column column, bool shares_fillers) {
  const Part& here = (*wave_)[part];
  const Value begin = size_of(column);
  if (here.kind == Part::Kind::kLeaf) {
    for (int level = 0; level < here.choice_count(); ++level)
      add_value(column, {.part = part, .choice = level});
  } else if (here.choice_count() > 1) {
    place_alternatives(part, column, shares_fillers);
  } else {
    for (Column next = column; const int child : here.children) {
      place(child, next, shares_fillers);
      next += (*wave_)[child].width;
    }
  }
  homes_[part - root_] = {.column = column, .begin = begin, .end = size_of(column)};
}

/// Nested alternatives may use the fillers of an outer one, which keeps the columns of a long
/// optional list small. They cannot where the goal may name a part in between. Among several wide
/// alternatives, such fillers would conflict in threes, which slows the engine down far more.
bool Columns::lends_fillers(const Part& alternatives) const {
  constexpr int kLongChain = 64;
  const auto is_wide = [&](int child) { return (*wave_)[child].width > 1; };
  return !alternatives.has_strength_modifiers &&
         (std::ranges::count_if(alternatives.children, is_wide) <= 1 ||
          alternatives.node->nesting > kLongChain);
}

void Columns::place_alternatives(int part, Column column, bool shares_fillers) {
  const Part& here = (*wave_)[part];
  std::vector<std::size_t> earlier;
  for (int offset = 0; offset < here.width; ++offset)
    earlier.push_back(waiting_[column + offset].size());
  const bool lends = lends_fillers(here);
  for (const int child : here.children) place_alternative(child, column, lends);
  if (shares_fillers) return;
  for (const std::size_t kept : earlier) {
    std::vector<std::size_t>& waiting = waiting_[column];
    for (const std::size_t tie : std::span(waiting).subspan(kept))
      ties_[tie].filler = size_of(column);
    if (waiting.size() > kept) add_value(column, {.part = part, .choice = kUnset});
    waiting.resize(kept);
    ++column;
  }
}

void Columns::place_alternative(int part, Column column, bool shares_fillers) {
  const Part& here = (*wave_)[part];
  std::vector<std::pair<Stretch, std::size_t>> others;
  for (Column other = column + 1; other < column + (*wave_)[here.parent].width; ++other)
    others.push_back({{.column = other, .begin = size_of(other)}, waiting_[other].size()});
  place(part, column, shares_fillers);
  for (auto [own, waited] : others) {
    own.end = size_of(own.column);
    if (own.column >= column + here.width || waiting_[own.column].size() > waited)
      waiting_[own.column].push_back(ties_.size());
    ties_.push_back({.alternative = part, .own = own});
  }
}

Condition Columns::is_among(Stretch stretch, Value also) {
  std::vector<Value> values(stretch.end - stretch.begin);
  std::iota(values.begin(), values.end(), stretch.begin);
  if (also != kUnset) values.push_back(also);
  return is_in(stretch.column, std::move(values));
}

bool Columns::pin(Cell cell, Choices& choices) const {
  return cell.value == kUnset || pick_of(cell).choice == kUnset ||
         wave_->pin(pick_of(cell), choices);
}

Predicate Columns::predicate_of(int filtered) const {
  std::vector<Column> columns = columns_of(within(filtered));
  const auto accepts = [this, filtered, first = columns.front(), start = wave_->path_to(root_),
                        choices = Choices()](Row row) mutable {
    choices = start;
    for (Column column = first; const Value value : row) {
      // No filter is shown a mixture of alternatives, which no valid row holds anyway.
      if (!pin({.column = column++, .value = value}, choices)) return false;
    }
    return choices[filtered] == kUnset || wave_->filters_accept(filtered, choices);
  };
  return {.columns = std::move(columns),
          .accepts = accepts,
          .takes_partial_rows = true,
          .name = "a filter"};
}

Model Columns::model() const {
  std::vector<Value> sizes;
  for (Column column = 0; column < std::ssize(picks_); ++column) sizes.push_back(size_of(column));
  Model model = model_of_sizes(sizes);
  model.strength = 0;
  for (const auto& [alternative, own, filler] : ties_) {
    const Condition taken = is_present(alternative);
    model.constraints.push_back({.condition = implies(taken, is_among(own, filler))});
    if (own.begin < own.end)
      model.constraints.push_back({.condition = implies(is_among(own), taken)});
  }
  for (const int filtered : wave_->filtered()) {
    if (within(filtered) >= 0) model.predicates.push_back(predicate_of(filtered));
  }
  return model;
}

int Columns::within(int part) const {
  if (wave_->contains(root_, part)) return part;
  return wave_->contains(part, root_) ? root_ : -1;
}

std::vector<Column> Columns::columns_of(int part) const {
  std::vector<Column> columns((*wave_)[part].width);
  std::iota(columns.begin(), columns.end(), homes_[part - root_].column);
  return columns;
}

Condition Columns::is_present(int part) const { return is_among(homes_[part - root_]); }

Condition Columns::is_picked(Pick pick) const {
  const Part& part = (*wave_)[pick.part];
  if (part.kind != Part::Kind::kLeaf) return is_present(part.children[pick.choice]);
  const Stretch home = homes_[pick.part - root_];
  return is(home.column, home.begin + pick.choice);
}

std::vector<Value> Columns::row_of(const Choices& choices) const {
  // A filler comes after the levels, and the inner fillers, that it stands in for.
  const auto is_taken = [&](Pick pick) {
    return pick.choice == kUnset ? choices[pick.part] != kUnset : choices[pick.part] == pick.choice;
  };
  std::vector<Value> row;
  for (const std::vector<Pick>& picks : picks_)
    row.push_back(static_cast<Value>(std::ranges::find_if(picks, is_taken) - picks.begin()));
  return row;
}

Choices Columns::choices_of(Row row) const {
  Choices choices(wave()[0].end, kUnset);
  for (Column column = 0; const Value value : row)
    pin({.column = column++, .value = value}, choices);
  return choices;
}

}  // namespace tway::detail::factory
