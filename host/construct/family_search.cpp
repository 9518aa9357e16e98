#include "construct/family_search.hpp"

#include <algorithm>
#include <limits>
#include <span>

#include "construct/family_moves.hpp"
#include "construct/family_scan.hpp"

namespace tway::construct {
namespace {

// Tuned on 13 families of strengths 3 to 6 over fields of 3 to 8 elements. Annealing and plain tabu
// search left a fifth more sets uncovered, and so did weights that rise ten times as fast.
constexpr int kBaseWeight = 30;
constexpr int kRaisesPerDecay = 50;
constexpr int kTabuSteps = 4;
constexpr int kMovesOnJoining = 2;
constexpr int kWeightSlots = 1 << 15;
constexpr Cost kSetUpCost = 30'000;

// The chance that a unit with random vectors leaves a set uncovered.
double miss_chance(const FamilyLayout& layout, const Unit& unit) {
  const auto [t, k, q] = layout.shape;
  double shared_part = layout.affine ? 1 : 1 / real_power(1 - real_power(1.0 / q, t), t);
  double own_part = 1;
  for (int i = layout.affine ? 1 : 0; i < t; ++i) {
    (unit.blocks == 1 || i < unit.shared ? shared_part : own_part) *=
        1 - real_power(1.0 / q, t - i);
  }
  return 1 - shared_part * (1 - (1 - own_part) * (1 - own_part));
}

double miss_chance(const FamilyLayout& layout) {
  double chance = 1;
  for (const Unit& unit : layout.units) chance *= miss_chance(layout, unit);
  return chance;
}

class Search {
 public:
  Search(const FamilyLayout& layout, Random random, Budget& budget)
      : now_{Family(layout), {}},
        field_(layout.shape.values),
        scan_(now_.family, field_),
        random_(random),
        budget_(budget),
        extra_weights_(kWeightSlots),
        tabu_until_(layout.shape.columns * layout.units.size()) {
    for (int unit = 0; unit < std::ssize(layout.units); ++unit) {
      moves_.emplace_back(now_.family, field_, unit);
    }
    budget_.spend(kSetUpCost);
  }

  FoundFamily run() {
    while (columns_ < layout().shape.columns) add_column();
    FoundFamily best = now_;
    while (!now_.uncovered.empty() && budget_.affords(1)) {
      step();
      if (now_.uncovered.size() < best.uncovered.size()) best = now_;
    }
    return best;
  }

 private:
  struct Move {
    int unit = 0;
    int index = 0;
    int change = std::numeric_limits<int>::max();
  };

  [[nodiscard]] const FamilyLayout& layout() const { return now_.family.layout; }
  [[nodiscard]] std::span<const std::uint16_t> members(const ColumnSet& set) const {
    return std::span(set).first(layout().shape.strength);
  }
  std::int64_t& tabu_until(int column, int unit) {
    return tabu_until_[column * moves_.size() + unit];
  }

  // Sets that hash alike share a weight, which does no harm.
  int& extra_weight(const ColumnSet& set) {
    kernels::Word hash = 0;
    for (const int column : members(set)) hash += kernels::scramble(column + 1);
    return extra_weights_[hash % kWeightSlots];
  }

  void add_column() {
    const auto [t, k, q] = layout().shape;
    const int column = columns_++;
    auto block = now_.family.vectors.begin();
    for (const Unit& unit : layout().units) {
      Vector vector{1};
      for (int twin = 0; twin < unit.blocks; ++twin) {
        for (int i = twin == 0 ? 1 : unit.shared; i < t; ++i) vector[i] = random_.below(q);
        (*block++)[column] = vector;
      }
    }
    for (int i = 0; i < kMovesOnJoining && columns_ >= t; ++i) apply(column, best_move(column));
  }

  void step() {
    const ColumnSet& set = now_.uncovered[random_.below(std::ssize(now_.uncovered))];
    const int column = set[random_.below(layout().shape.strength)];
    ++steps_;
    const Move move = best_move(column);
    if (move.change >= 0) raise_weights();
    if (move.change > 0) return;
    apply(column, move);
    tabu_until(column, move.unit) = steps_ + kTabuSteps;
  }

  // Staying put counts as a move only while the columns join.
  Move best_move(int column) {
    scan_.run(column, columns_);
    budget_.spend(FamilyScan::cost(layout(), columns_));
    Move best;
    int ties = 0;
    for (int unit = 0; unit < std::ssize(moves_); ++unit) {
      if (steps_ < tabu_until(column, unit)) continue;
      const FamilyMoves& moves = score(column, unit);
      const std::vector<int>& penalties = moves.penalties();
      const int current = penalties[moves.current()];
      for (int index = 0; index < std::ssize(penalties); ++index) {
        const int change = penalties[index] - current;
        if (change > best.change || (steps_ > 0 && index == moves.current())) continue;
        if (change < best.change) ties = 0;
        if (random_.below(++ties) == 0) best = {unit, index, change};
      }
    }
    return best;
  }

  const FamilyMoves& score(int column, int unit) {
    FamilyMoves& moves = moves_[unit];
    moves.open(column, random_);
    for (const auto* sets : {&scan_.uncovered(), &scan_.covered_only_by(unit)}) {
      for (const ColumnSet& set : *sets) moves.count(set, kBaseWeight + extra_weight(set));
      budget_.spend(sets->size() * FamilyMoves::cost(layout(), layout().units[unit]));
    }
    budget_.spend(100 + moves.penalties().size());
    return moves;
  }

  void apply(int column, const Move& move) {
    std::erase_if(now_.uncovered, [&](const ColumnSet& set) {
      return std::ranges::count(members(set), column) > 0;
    });
    moves_[move.unit].apply(move.index, now_.uncovered);
    budget_.spend(5 * now_.uncovered.size());
  }

  void raise_weights() {
    for (const ColumnSet& set : scan_.uncovered()) {
      int& weight = extra_weight(set);
      if (weight++ == 0) raised_.push_back(&weight);
    }
    if (++raises_ % kRaisesPerDecay != 0) return;
    for (int* weight : raised_) --*weight;
    std::erase_if(raised_, [](const int* weight) { return *weight == 0; });
  }

  FoundFamily now_;
  Arithmetic field_;
  FamilyScan scan_;
  std::vector<FamilyMoves> moves_;
  Random random_;
  Budget& budget_;
  int columns_ = 0;
  std::int64_t steps_ = 0;
  std::int64_t raises_ = 0;
  std::vector<int> extra_weights_;
  std::vector<int*> raised_;
  std::vector<std::int64_t> tabu_until_;
};

}  // namespace

double difficulty(const FamilyLayout& layout) {
  const auto [t, k, q] = layout.shape;
  int coordinates = 0;
  for (const Unit& unit : layout.units) {
    coordinates += t - 1 + (unit.blocks - 1) * (t - unit.shared);
  }
  // A change of basis makes t columns what one likes.
  const double freedom = coordinates * rough_log(q) * std::max(1, k - t);
  return static_cast<double>(choose(k, t)) * miss_chance(layout) / freedom;
}

Cost least_search_cost(const FamilyLayout& layout) {
  const auto [t, k, q] = layout.shape;
  double cost = static_cast<double>(FamilyScan::cost(layout, k)) * k / (t - 1);
  const double missed = static_cast<double>(choose(k, t)) * miss_chance(layout);
  for (const Unit& unit : layout.units) {
    cost +=
        missed / miss_chance(layout, unit) * static_cast<double>(FamilyMoves::cost(layout, unit));
  }
  return kSetUpCost + static_cast<Cost>(std::min<double>(kMovesOnJoining * cost, kTooMany));
}

FoundFamily search_family(const FamilyLayout& layout, Random random, Budget& budget) {
  return Search(layout, random, budget).run();
}

}  // namespace tway::construct
