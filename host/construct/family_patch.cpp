#include "construct/family_patch.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "construct/packer.hpp"

namespace tway::construct {
namespace {

constexpr std::int64_t kMostTuples = 4'000'000;

std::vector<Table> expand_units(const Family& family) {
  std::vector<Table> tables;
  auto block = family.vectors.begin();
  for (const Unit& unit : family.layout.units) {
    Family part({family.layout.shape, false, {unit}});
    for (auto& vectors : part.vectors) vectors = *block++;
    tables.push_back(expand(part));
  }
  return tables;
}

// A tuple of a set is coded as a number in base q, with the set's first column lowest.
class Patch {
 public:
  Patch(const FoundFamily& found, int values, Budget& budget)
      : shape_(found.family.layout.shape),
        values_(values),
        tuples_(power(shape_.values, shape_.strength)),
        sets_(found.uncovered),
        units_(expand_units(found.family)),
        names_(units_.size() * shape_.columns * shape_.values),
        places_(shape_.columns),
        holders_(sets_.size() * tuples_),
        budget_(budget) {
    for (std::size_t i = 0; i < names_.size(); ++i) names_[i] = i % shape_.values;
    for (int code = 0; code < tuples_; ++code) {
      for (int i = 0, rest = code; i < shape_.strength; ++i, rest /= shape_.values) {
        digits_.push_back(rest % shape_.values);
      }
    }
    for (int set = 0; set < std::ssize(sets_); ++set) add_set(set);
  }

  // Plain descent: annealing did no better.
  void rename(Random& random, Cost work) {
    Budget share(budget_, work);
    while (share.left() > 0) {
      const ColumnSet& set = sets_[random.below(std::ssize(sets_))];
      const int column = set[random.below(shape_.strength)];
      const int unit = random.below(std::ssize(units_));
      const int a = random.below(shape_.values);
      const int b = (a + 1 + random.below(shape_.values - 1)) % shape_.values;
      if (swap(unit, column, a, b, share) > 0) swap(unit, column, a, b, share);
    }
  }

  Recipe finish() {
    Packer packer({shape_.strength, shape_.columns, values_}, budget_);
    if (!pack_missing(packer)) return {};
    Table table = packer.table();
    for (int unit = 0; unit < std::ssize(units_); ++unit) {
      const Table rows = std::move(units_[unit]);
      for (std::int64_t row = 0; row < rows.rows(); ++row) {
        table.add_row([&](int column) {
          const int value = names(unit, column)[rows.row(row)[column]];
          return value < values_ ? value : kFree;
        });
      }
    }
    return recipe_of(std::move(table));
  }

 private:
  struct Place {
    int set;
    int position;
  };

  std::span<int> names(int unit, int column) {
    return std::span(names_).subspan((unit * shape_.columns + column) * shape_.values,
                                     shape_.values);
  }
  [[nodiscard]] std::span<const Element> digits(int code) const {
    return std::span(digits_).subspan(code * shape_.strength, shape_.strength);
  }

  void add_set(int set) {
    for (int i = 0; i < shape_.strength; ++i) places_[sets_[set][i]].push_back({set, i});
    std::uint8_t* holders = &holders_[set * tuples_];
    // A tuple with a surplus value counts as held.
    for (int code = 0; code < tuples_; ++code) {
      holders[code] = std::ranges::max(digits(code)) < values_ ? 0 : 1;
    }
    for (const Table& unit : units_) {
      std::vector<int>& codes = held_.emplace_back();
      std::vector<bool> seen(tuples_);
      for (std::int64_t row = 0, rows = unit.rows(); row < rows; ++row) {
        int code = 0;
        for (int i = shape_.strength - 1; i >= 0; --i) {
          code = code * shape_.values + unit.row(row)[sets_[set][i]];
        }
        if (seen[code]) continue;
        seen[code] = true;
        codes.push_back(code);
        ++holders[code];
      }
      budget_.spend(3 * shape_.strength * unit.rows());
    }
  }

  // Swaps two names, and returns the change in the number of missing tuples.
  int swap(int unit, int column, int a, int b, Budget& budget) {
    std::iter_swap(std::ranges::find(names(unit, column), a),
                   std::ranges::find(names(unit, column), b));
    const int t = shape_.strength;
    std::array<int, kLargestFamilyField> steps{};
    int change = 0;
    for (const auto [set, position] : places_[column]) {
      steps[a] = (b - a) * static_cast<int>(power(shape_.values, position));
      steps[b] = -steps[a];
      std::uint8_t* holders = &holders_[set * tuples_];
      const Element* digit = &digits_[position];
      std::vector<int>& codes = held_[set * units_.size() + unit];
      for (int& code : codes) {
        change += --holders[code] == 0 ? 1 : 0;
        code += steps[digit[code * t]];
        change -= holders[code]++ == 0 ? 1 : 0;
      }
      budget.spend(40 + 3 * codes.size());
    }
    return change;
  }

  bool pack_missing(Packer& packer) {
    std::vector<int> values(shape_.strength);
    for (int set = 0; set < std::ssize(sets_); ++set) {
      const std::vector<int> columns(sets_[set].begin(), sets_[set].begin() + shape_.strength);
      for (int code = 0; code < tuples_; ++code) {
        if (holders_[set * tuples_ + code] > 0) continue;
        std::ranges::copy(digits(code), values.begin());
        if (!packer.add(columns, values)) return false;
      }
    }
    return true;
  }

  Shape shape_;
  int values_;
  int tuples_;
  const std::vector<ColumnSet>& sets_;
  std::vector<Table> units_;
  /// For each unit, column and element, the value that it stands for.
  std::vector<int> names_;
  std::vector<Element> digits_;
  /// For each column, where the sets hold it.
  std::vector<std::vector<Place>> places_;
  /// For each set and unit, the tuples that the unit holds.
  std::vector<std::vector<int>> held_;
  /// For each set and tuple, the number of units that hold it.
  std::vector<std::uint8_t> holders_;
  Budget& budget_;
};

}  // namespace

Recipe patch_family(const FoundFamily& found, int values, Random random, Budget& budget) {
  const FamilyLayout& layout = found.family.layout;
  const auto [t, k, q] = layout.shape;
  const std::int64_t sets = std::ssize(found.uncovered);
  const std::int64_t tuples = times(sets, power(q, t));
  if (tuples > kMostTuples) return {};
  const Cost expanding = 5 * layout.rows() * k;
  if (!budget.affords(expanding + 3 * t * sets * layout.rows())) return {};
  budget.spend(expanding);
  Patch patch(found, values, budget);
  // Beyond a few thousand tries of each swap, more gain nothing.
  const Cost enough = tuples * t * layout.blocks() * q * 3000;
  patch.rename(random, std::min(enough, budget.left() / 3));
  return patch.finish();
}

}  // namespace tway::construct
