#include "generate/tuple_table.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace tway {
namespace {

constexpr int kEmptySlot = -1;

/// Steps to the next rising choice of places below `count`. After the last, goes back to the first.
bool advance(std::vector<int>& places, int count) {
  const auto picks = static_cast<int>(places.size());
  int pick = picks - 1;
  while (pick >= 0 && places[pick] == count - picks + pick) --pick;
  const bool has_next = pick >= 0;
  int place = has_next ? places[pick] + 1 : 0;
  for (pick = std::max(pick, 0); pick < picks; ++pick) places[pick] = place++;
  return has_next;
}

}  // namespace

double count_column_sets(const Term& term) {
  constexpr double kCountless = 1e100;
  double sets = 1;
  for (const Factor& factor : term.factors) {
    const auto count = static_cast<int>(factor.columns.size());
    const int picks = std::min(factor.strength, count - factor.strength);
    for (int pick = 0; pick < picks; ++pick) {
      sets = std::min(sets * (count - pick) / (pick + 1), kCountless);
    }
  }
  return sets;
}

void for_each_column_set(const Term& term, const std::function<void(ColumnSet)>& visit) {
  const std::vector<Factor>& factors = term.factors;
  std::vector<std::vector<int>> places;
  for (const Factor& factor : factors) {
    std::vector<int>& chosen = places.emplace_back();
    while (std::ssize(chosen) < factor.strength) chosen.push_back(static_cast<int>(chosen.size()));
  }
  std::vector<Column> columns;
  for (bool more = true; more;) {
    columns.clear();
    for (std::size_t factor = 0; factor < factors.size(); ++factor) {
      for (const int place : places[factor]) columns.push_back(factors[factor].columns[place]);
    }
    visit(columns);
    more = false;
    for (std::size_t factor = 0; factor < factors.size() && !more; ++factor) {
      more = advance(places[factor], static_cast<int>(factors[factor].columns.size()));
    }
  }
}

// Floyd's way to draw without repeats.
std::vector<Column> random_column_set(const Term& term, kernels::Random& random) {
  std::vector<Column> columns;
  for (const Factor& factor : term.factors) {
    const auto count = static_cast<int>(factor.columns.size());
    for (int last = count - factor.strength; last < count; ++last) {
      const Column drawn = factor.columns[random.below(last + 1)];
      columns.push_back(std::ranges::count(columns, drawn) == 0 ? drawn : factor.columns[last]);
    }
  }
  return columns;
}

TupleTable::TupleTable(const Model& plain, const Array& whole_rows)
    : rows_(whole_rows),
      first_literal_(1),
      slots_(std::bit_ceil(4 * whole_rows.size())),
      holders_(whole_rows.size()) {
  for (Column column = 0; column < plain.column_count(); ++column) {
    first_literal_.push_back(first_literal_.back() + plain.value_count(column));
  }
  unwanted_in_.resize(first_literal_.back());
}

void TupleTable::select(const Term& term) {
  ++selection_;
  for (const Cell cell : term.unwanted) {
    unwanted_in_[first_literal_[cell.column] + cell.value] = selection_;
  }
}

std::span<const int> TupleTable::first_holders(ColumnSet columns) {
  std::ranges::fill(slots_, kEmptySlot);
  for (int row = 0; row < std::ssize(holders_); ++row) holders_[row] = first_holder(row, columns);
  return holders_;
}

int TupleTable::first_holder(int row, ColumnSet columns) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const Row cells = rows_[row];
  std::uint64_t hash = 0;
  for (const Column column : columns) {
    const Value value = cells[column];
    if (value == kUnset || unwanted_in_[first_literal_[column] + value] == selection_) {
      return kUnwanted;
    }
    hash = (hash + static_cast<std::uint64_t>(value)) * kGoldenRatio;
  }
  for (std::size_t slot = hash >> 32;; ++slot) {
    int& holder = slots_[slot & (slots_.size() - 1)];
    if (holder == kEmptySlot) holder = row;
    const Row held = rows_[holder];
    if (std::ranges::all_of(columns, [&](Column at) { return held[at] == cells[at]; })) {
      return holder;
    }
  }
}

}  // namespace tway
