#include "construct/cyclic_greedy.hpp"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "construct/need_table.hpp"

namespace tway::construct {
namespace {

// A row's search ends after this many changes that find nothing better. Twenty give 3% fewer rows
// in three times as long. Filling rows by density alone, with no search, gave a tenth more.
constexpr int kPatience = 2;
constexpr int kLeastTabuSteps = 2;
constexpr double kMostBytes = 256e6;

double row_cost(Shape shape) {
  const auto [t, k, v] = shape;
  const double changes = k / 6.0 + 1.5 * kPatience;
  const double visits = static_cast<double>(choose(k, t - 1)) * (2 + changes * 2 * (t - 1) / k);
  const double cache_misses = std::min(NeedTable::bytes(shape) / 5e6, 10.0);
  return visits * (4 + 3 * NeedTable::words_for(shape) + cache_misses);
}

class RowSearch {
 public:
  RowSearch(Shape shape, NeedTable& needs, Random& random)
      : shape_(shape),
        needs_(needs),
        random_(random),
        row_(shape.columns, kFree),
        gains_(shape.columns * shape.values),
        tabu_until_(shape.columns) {}

  std::vector<int> run() {
    fill();
    std::vector<int> best = row_;
    int behind = 0;
    for (int step = 1, last_gain = 0;; ++step) {
      const Change change = best_change(step, behind);
      behind -= change.gain;
      if (change.column < 0 || (behind >= 0 && step - last_gain > kPatience)) return best;
      needs_.count(row_, change.column, -1, gains_);
      set(change.column, change.value);
      tabu_until_[change.column] = step + kLeastTabuSteps + random_.below(3);
      if (behind >= 0) continue;
      best = row_;
      behind = 0;
      last_gain = step;
    }
  }

 private:
  struct Change {
    int column = -1, value = 0;
    int gain = std::numeric_limits<int>::min() / 2;
  };

  [[nodiscard]] int gain_of(int column, int value) const {
    return value == kFree ? 0 : gains_[column * shape_.values + value];
  }

  void set(int column, int value) {
    row_[column] = value;
    needs_.count(row_, column, 1, gains_);
  }

  /// An unmet need, and then always the free cell that gains most.
  void fill() {
    std::vector<int> need = row_;
    needs_.draw(need, random_);
    for (int column = 0; column < shape_.columns; ++column) {
      if (need[column] != kFree) set(column, need[column]);
    }
    for (int left = shape_.columns - shape_.strength; left > 0; --left) {
      const Change change = best_where([&](int column, int) { return row_[column] == kFree; });
      set(change.column, change.value);
    }
  }

  Change best_change(int step, int behind) {
    return best_where(
        [&](int column, int gain) { return step > tabu_until_[column] || gain > behind; });
  }

  template <class Allowed>
  Change best_where(const Allowed& allowed) {
    Change best;
    int ties = 0;
    for (int column = 0; column < shape_.columns; ++column) {
      const int loss = gain_of(column, row_[column]);
      for (int value = 0; value < shape_.values; ++value) {
        const int gain = gain_of(column, value) - loss;
        if (gain < best.gain || value == row_[column] || !allowed(column, gain)) continue;
        if (gain > best.gain) ties = 0;
        if (random_.below(++ties) == 0) best = {column, value, gain};
      }
    }
    return best;
  }

  Shape shape_;
  NeedTable& needs_;
  Random& random_;
  std::vector<int> row_;
  std::vector<int> gains_;  ///< for each literal, the unmet needs that it makes with other cells
  std::vector<int> tabu_until_;
};

}  // namespace

/// Fitted to 22 shapes of strengths 3 to 6, with up to 30 values.
GreedyEstimate estimate_greedy(Shape shape) {
  const auto [t, k, v] = shape;
  if (t < 3 || k <= t + 1 || v > NeedTable::kMostValues) return {};
  const double bytes = NeedTable::bytes(shape);
  if (bytes > kMostBytes) return {};
  const double rows =
      real_power(v, t) * (t == 3 ? 0.48 : 0.54) * rough_log(static_cast<double>(choose(k, t)));
  return {.rows = static_cast<std::int64_t>(rows),
          .cost = static_cast<Cost>(rows / v * row_cost(shape) + bytes / 2),
          .bytes = bytes};
}

Table build_greedy(Shape shape, Random random, Budget& budget) {
  Table table(shape.columns);
  for (NeedTable needs(shape); !needs.is_empty();) {
    const std::vector<int> row = RowSearch(shape, needs, random).run();
    needs.strike(row);
    for (int shift = 0; shift < shape.values; ++shift)
      table.add_row([&](int column) { return (row[column] + shift) % shape.values; });
    budget.spend(static_cast<Cost>(row_cost(shape)));
  }
  return table;
}

}  // namespace tway::construct
