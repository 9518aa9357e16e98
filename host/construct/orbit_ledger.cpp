#include "construct/orbit_ledger.hpp"

#include <algorithm>
#include <array>

#include "construct/packer.hpp"

namespace tway::construct {
namespace {

constexpr int kSetsPerPoll = 4096;

}  // namespace

OrbitLedger::OrbitLedger(const Symmetry& symmetry, int starters, Random& random, Budget& budget)
    : symmetry_(symmetry),
      shape_(symmetry.shape),
      orbits_(symmetry),
      turns_(symmetry.on_last_column.elements(shape_.values)),
      rows_(starters * std::ssize(orbits_.shifts)),
      starters_(starters * shape_.columns),
      cells_(rows_ * shape_.columns),
      by_column_(cells_.size()),
      variables_(cells_.size()),
      losses_(starters_.size()),
      mismatches_(rows_) {
  fill_cells(random);
  count_all(budget);
  budget.spend(set_up_cost(symmetry, starters));
}

Cost OrbitLedger::set_up_cost(const Symmetry& symmetry, int starters) {
  const auto [t, k, v] = symmetry.shape;
  const std::int64_t sets = choose(k, t);
  const int shifts = symmetry.on_columns.order();
  return 5000 + times(sets, (2 + t) * starters + 20 * t * t / symmetry.on_columns.length) +
         times(sets / shifts + 10 * t, power(v, t)) + 20 * shifts * k * starters;
}

int OrbitLedger::turned(int shift, int column, int value) const {
  return column == shape_.columns - 1 ? turns_[shift % turns_.size()][value] : value;
}

void OrbitLedger::fill_cells(Random& random) {
  const auto [t, k, v] = shape_;
  for (int& value : starters_) value = random.below(v);
  for (int row = 0; row < rows_; ++row) {
    const int shift = row % std::ssize(orbits_.shifts);
    for (int source = 0; source < k; ++source) {
      const int column = orbits_.shifts[shift][source];
      const int variable = row / std::ssize(orbits_.shifts) * k + source;
      variables_[row * k + column] = variable;
      cells_[row * k + column] = turned(shift, column, starters_[variable]);
      by_column_[column * rows_ + row] = cells_[row * k + column];
    }
  }
}

void OrbitLedger::count_all(const Budget& budget) {
  const auto [t, k, v] = shape_;
  const int classes = orbits_.class_count();
  // Two holders that never leave stand for the rows that no starter gives.
  std::array<std::vector<Tally>, 2> given;
  for (const bool with_last : {false, true}) {
    for (const std::vector<int>& members : orbits_.classes) {
      given[with_last].emplace_back().count =
          symmetry_.gives(orbits_.tuple(members[0]), with_last) ? 2 : 0;
    }
  }
  const int sets = orbits_.set_count();
  tallies_.reserve(sets * classes);
  weights_.assign(sets * classes, kBaseWeight);
  listed_.resize(sets * classes);
  std::vector<int> codes(rows_);
  for (int set = 0; set < sets; ++set) {
    if (set % kSetsPerPoll == kSetsPerPoll - 1) budget.poll();
    const std::vector<Tally>& start = given[orbits_.columns(set).back() == k - 1];
    tallies_.insert(tallies_.end(), start.begin(), start.end());
    std::ranges::fill(codes, 0);
    for (const int column : orbits_.columns(set)) {
      const std::uint8_t* cells = &by_column_[column * rows_];
      for (std::size_t row = 0; row < codes.size(); ++row) codes[row] = codes[row] * v + cells[row];
    }
    for (int row = 0; row < rows_; ++row) {
      Tally& tally = tallies_[set * classes + orbits_.class_of[codes[row]]];
      ++tally.count;
      tally.rows ^= row;
    }
    for (int need = set * classes; need < (set + 1) * classes; ++need) {
      if (tallies_[need].count == 1) add_loss(set, tallies_[need].rows, kBaseWeight);
      listed_[need] = tallies_[need].count == 0;
      if (listed_[need]) unmet_.push_back(need);
    }
  }
}

void OrbitLedger::add_loss(int set, int row, int amount) {
  for (const int column : orbits_.columns(set)) {
    losses_[variables_[row * shape_.columns + column]] += amount;
  }
}

void OrbitLedger::add_weight(int need, int amount) {
  weights_[need] += amount;
  if (tallies_[need].count == 1) {
    add_loss(need / orbits_.class_count(), tallies_[need].rows, amount);
  }
}

template <int kStrength>
int OrbitLedger::change_cell(int row, int column, int value) {
  const int v = shape_.values;
  const int classes = orbits_.class_count();
  std::uint8_t* cells = &cells_[row * shape_.columns];
  int change = 0;
  for (const int set : orbits_.sets_through[column]) {
    int before = 0;
    int after = 0;
    for (int i = 0; i < kStrength; ++i) {
      const int member = orbits_.sets[set * kStrength + i];
      before = before * v + cells[member];
      after = after * v + (member == column ? value : cells[member]);
    }
    const int left = set * classes + orbits_.class_of[before];
    tallies_[left].rows ^= row;
    if (--tallies_[left].count == 1) {
      add_loss(set, tallies_[left].rows, weights_[left]);
    } else if (tallies_[left].count == 0) {
      add_loss(set, row, -weights_[left]);
      change += weights_[left];
      if (!listed_[left]) unmet_.push_back(left);
      listed_[left] = true;
    }
    const int met = set * classes + orbits_.class_of[after];
    if (++tallies_[met].count == 2) {
      add_loss(set, tallies_[met].rows, -weights_[met]);
    } else if (tallies_[met].count == 1) {
      add_loss(set, row, weights_[met]);
      change -= weights_[met];
    }
    tallies_[met].rows ^= row;
  }
  cells[column] = by_column_[column * rows_ + row] = value;
  return change;
}

int OrbitLedger::set(Change change, Budget& budget) {
  static constexpr std::array<int (OrbitLedger::*)(int, int, int), kLargestStrength - 1>
      kByStrength{&OrbitLedger::change_cell<2>, &OrbitLedger::change_cell<3>,
                  &OrbitLedger::change_cell<4>, &OrbitLedger::change_cell<5>,
                  &OrbitLedger::change_cell<6>, &OrbitLedger::change_cell<7>,
                  &OrbitLedger::change_cell<8>};
  const auto [t, k, v] = shape_;
  const int shifts = std::ssize(orbits_.shifts);
  starters_[change.variable] = change.value;
  int total = 0;
  Cost visits = 0;
  for (int shift = 0, row = change.variable / k * shifts; shift < shifts; ++shift, ++row) {
    const int column = orbits_.shifts[shift][change.variable % k];
    total += (this->*kByStrength[t - 2])(row, column, turned(shift, column, change.value));
    visits += orbits_.sets_through[column].size();
  }
  std::erase_if(unmet_, [&](int need) {
    listed_[need] = tallies_[need].count == 0;
    return !listed_[need];
  });
  budget.spend(20 + visits * kVisitCost + 5 * shifts + 4 * unmet_.size());
  return total;
}

std::span<const OrbitLedger::Change> OrbitLedger::fixes(int need, Budget& budget) {
  const auto [t, k, v] = shape_;
  const int rows = rows_;
  const auto columns = orbits_.columns(need / orbits_.class_count());
  const std::vector<int>& members = orbits_.classes[need % orbits_.class_count()];
  std::uint8_t* mismatches = mismatches_.data();
  fixes_.clear();
  for (const int code : members) {
    const std::span<const int> values = orbits_.tuple(code);
    // 16 for each cell that differs, plus its position.
    std::fill_n(mismatches, rows, 0);
    for (int i = 0; i < t; ++i) {
      const std::uint8_t* cells = &by_column_[columns[i] * rows];
      const std::uint8_t value = values[i];
      const std::uint8_t mark = 16 + i;
      for (int row = 0; row < rows; ++row) mismatches[row] += cells[row] == value ? 0 : mark;
    }
    for (int row = 0; row < rows; ++row) {
      if (mismatches[row] / 16 != 1) continue;
      const int i = mismatches[row] % 16;
      // The rows are whole turns, so `rows - row` turns back.
      fixes_.push_back(
          {variables_[row * k + columns[i]], turned(rows - row, columns[i], values[i])});
    }
  }
  budget.spend(members.size() * (10 * t + rows) + 12 * fixes_.size());
  return fixes_;
}

Recipe OrbitLedger::finish(int columns, Budget& budget) const {
  Packer packer({shape_.strength, columns, shape_.values}, budget);
  std::vector<int> where(shape_.strength);
  std::vector<int> values(shape_.strength);
  for (const int need : unmet_) {
    const auto set = orbits_.columns(need / orbits_.class_count());
    for (int shift = 0; shift < std::ssize(orbits_.shifts); ++shift) {
      for (int i = 0; i < shape_.strength; ++i) where[i] = orbits_.shifts[shift][set[i]];
      if (std::ranges::max(where) >= columns) continue;
      for (const int code : orbits_.classes[need % orbits_.class_count()]) {
        for (int i = 0; i < shape_.strength; ++i) {
          values[i] = turned(shift, where[i], orbits_.tuple(code)[i]);
        }
        if (!packer.add(where, values)) return {};
      }
    }
  }
  const Table shifted(shape_.columns, {cells_.begin(), cells_.end()});
  Table table = with_columns(symmetry_.develop(shifted), columns);
  table.cells.insert(table.cells.end(), packer.table().cells.begin(), packer.table().cells.end());
  return recipe_of(std::move(table));
}

}  // namespace tway::construct
