#include "factory/columns.hpp"

#include <fmt/format.h>

#include <numeric>

namespace tway::detail::factory {

Columns::Columns(const Wave& wave, int root)
    : wave_(&wave), root_(root), picks_(wave[root].width), homes_(wave[root].end - root) {
  place(root, 0);
}

Value Columns::size_of(Column column) const { return static_cast<Value>(picks_[column].size()); }

void Columns::add_value(Column column, Pick pick) {
  if (++values_ > limits::kValues) {
    throw Error(Error::Kind::kTooLarge,
                fmt::format("the tree has more than {} levels in all", limits::kValues));
  }
  picks_[column].push_back(pick);
}

void Columns::place(int part, Column column) {
  const Part& here = (*wave_)[part];
  const Value begin = size_of(column);
  if (here.kind == Part::Kind::kLeaf) {
    for (int level = 0; level < here.choice_count(); ++level)
      add_value(column, {.part = part, .choice = level});
  } else if (here.choice_count() > 1) {
    for (const int child : here.children) place_alternative(child, column);
  } else {
    for (Column next = column; const int child : here.children) {
      place(child, next);
      next += (*wave_)[child].width;
    }
  }
  homes_[part - root_] = {.column = column, .begin = begin, .end = size_of(column)};
}

void Columns::place_alternative(int part, Column column) {
  const Part& here = (*wave_)[part];
  std::vector<Stretch> others;
  for (Column other = column + 1; other < column + (*wave_)[here.parent].width; ++other)
    others.push_back({.column = other, .begin = size_of(other)});
  place(part, column);
  for (Stretch other : others) {
    if (other.column >= column + here.width)
      add_value(other.column, {.part = here.parent, .choice = here.place});
    other.end = size_of(other.column);
    ties_.emplace_back(homes_[part - root_], other);
  }
}

Condition Columns::is_among(Stretch stretch) {
  std::vector<Value> values(stretch.end - stretch.begin);
  std::iota(values.begin(), values.end(), stretch.begin);
  return is_in(stretch.column, std::move(values));
}

Predicate Columns::predicate_of(int filtered) const {
  std::vector<Column> columns = columns_of(within(filtered));
  const auto accepts = [this, filtered, first = columns.front(), start = wave_->path_to(root_),
                        choices = Choices()](Row row) mutable {
    choices = start;
    for (Column column = first; const Value value : row) {
      const Cell cell{.column = column++, .value = value};
      // No filter is shown a mixture of alternatives, which no valid row holds anyway.
      if (value != kUnset && !wave_->pin(pick_of(cell), choices)) return false;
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
  for (const auto& [one, other] : ties_)
    model.constraints.push_back({.condition = iff(is_among(one), is_among(other))});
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

void Columns::add_foreign_cells(int part, std::vector<Cell>& cells) const {
  for (const Column column : columns_of(part)) {
    for (Cell cell{.column = column, .value = 0}; cell.value < size_of(column); ++cell.value) {
      if (!wave_->contains(part, pick_of(cell).part)) cells.push_back(cell);
    }
  }
}

Condition Columns::is_present(int part) const { return is_among(homes_[part - root_]); }

Condition Columns::is_picked(Pick pick) const {
  const Part& part = (*wave_)[pick.part];
  if (part.kind != Part::Kind::kLeaf) return is_present(part.children[pick.choice]);
  const Stretch home = homes_[pick.part - root_];
  return is(home.column, home.begin + pick.choice);
}

Choices Columns::choices_of(Row row) const {
  Choices choices(wave()[0].end, kUnset);
  for (Column column = 0; const Value value : row)
    wave_->pin(pick_of({.column = column++, .value = value}), choices);
  return choices;
}

}  // namespace tway::detail::factory
