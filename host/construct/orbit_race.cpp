#include "construct/orbit_race.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>
#include <vector>

#include "construct/orbit_search.hpp"

namespace tway::construct {
namespace {

constexpr int kMostValues = 32;
constexpr int kMostColumns = 2000;
// With their sets, about 40 MB.
constexpr std::int64_t kMostNeeds = 4'000'000;
constexpr std::int64_t kMostSets = 400'000;
constexpr int kSurvivorsOneIn = 4;
constexpr int kRounds = 4;

struct Entrant {
  const Symmetry* symmetry;
  int starters;
  /// Lower is better: a guess at first, then the unmet needs in the last round.
  double rank;
  /// The work of a first descent.
  Cost least_work;
};

// What random rows would leave uncovered.
double missing_tuples(Shape shape, std::int64_t rows) {
  const double tuples = real_power(shape.values, shape.strength);
  const auto sets = static_cast<double>(choose(shape.columns, shape.strength));
  return sets * tuples * real_power(1 - 1 / tuples, rows);
}

// The same over the logarithm of the number of arrays. A symmetry divides both alike.
double difficulty(Shape shape, std::int64_t rows) {
  return missing_tuples(shape, rows) /
         (static_cast<double>(rows) * shape.columns * rough_log(shape.values));
}

// A little over the hardest that the search has solved, for each number of values.
double hardest(int values) { return 0.6 + 72 / real_power(values, 3); }

std::vector<Entrant> list_entrants(const std::vector<Symmetry>& symmetries,
                                   std::int64_t most_rows) {
  std::vector<Entrant> entrants;
  for (const Symmetry& symmetry : symmetries) {
    const auto [t, k, v] = symmetry.shape;
    const int starters = static_cast<int>((most_rows - symmetry.rows(0)) / symmetry.order());
    const std::int64_t sets = choose(k, t);
    if (starters < 1 || sets / symmetry.on_columns.order() > kMostSets ||
        times(sets, power(v, t)) / symmetry.order() > kMostNeeds) {
      continue;
    }
    const std::int64_t rows = symmetry.rows(starters);
    if (rows < power(v, t)) continue;
    const double unmet = missing_tuples(symmetry.shape, rows) / symmetry.order();
    const double step = static_cast<double>(choose(k - 1, t - 1) * OrbitLedger::kVisitCost) +
                        unmet * static_cast<double>(rows + 50) / 2;
    const double hard = difficulty(symmetry.shape, rows);
    // Multipliers fix many column sets, where the rows of an orbit then repeat each other. Such
    // groups win only by luck, which is cheap to try with one starter.
    const double handicap = symmetry.on_columns.multipliers == 1 ? 1 : 2 * starters;
    entrants.push_back({&symmetry, starters, handicap * hard * std::sqrt(std::sqrt(unmet)),
                        OrbitLedger::set_up_cost(symmetry, starters) +
                            static_cast<Cost>(step * starters * k / 4)});
  }
  return entrants;
}

// An array of at most `most_rows` rows, or else the winner's, patched.
Recipe race(const std::vector<Symmetry>& symmetries, int columns, std::int64_t most_rows,
            Random& random, Budget& budget) {
  std::vector<Entrant> entrants = list_entrants(symmetries, most_rows);
  budget.spend(150 * symmetries.size());
  std::erase_if(entrants,
                [&](const Entrant& entrant) { return !budget.affords(entrant.least_work); });
  if (entrants.empty()) return {};
  // Where the favourite alone needs much of the work, there is less racing.
  const Cost favourite = std::ranges::min(entrants, {}, &Entrant::rank).least_work;
  int rounds = 1;
  while (rounds < kRounds &&
         budget.left() / favourite >= Cost{2} * power(kSurvivorsOneIn, rounds)) {
    ++rounds;
  }
  for (int rounds_left = rounds; !entrants.empty(); --rounds_left) {
    std::ranges::stable_sort(entrants, {}, &Entrant::rank);
    if (rounds_left < rounds || rounds == 1) {
      entrants.resize(rounds_left == 1 ? 1 : divide_up(std::ssize(entrants), kSurvivorsOneIn));
    }
    const bool is_final = entrants.size() == 1;
    Budget round(budget, budget.left() / (is_final ? 1 : rounds_left));
    const Cost even_share = round.left() / entrants.size();
    std::vector<Entrant> survivors;
    for (Entrant entrant : entrants) {
      if (!round.affords(entrant.least_work)) continue;
      Budget share(round, is_final ? even_share / 8 * 7 : std::max(even_share, entrant.least_work));
      OrbitSearch search(*entrant.symmetry, entrant.starters, Random(random.next()), share);
      const std::int64_t unmet = search.run(share);
      if (unmet == 0 || is_final) return search.finish(columns, budget);
      if (search.is_exhausted()) continue;
      // More variables leave more for a longer search to gain.
      entrant.rank = static_cast<double>(unmet) /
                     std::sqrt(entrant.starters * entrant.symmetry->shape.columns);
      survivors.push_back(entrant);
    }
    entrants = std::move(survivors);
  }
  return {};
}

}  // namespace

bool suits_orbits(Shape shape, std::int64_t rows_to_beat) {
  const auto [t, k, v] = shape;
  if (t > OrbitLedger::kLargestStrength || v > kMostValues || k > kMostColumns) return false;
  const std::int64_t rows = std::min<std::int64_t>(rows_to_beat, OrbitLedger::kMostRows) - 1;
  if (rows < power(v, t) || choose(k, t) / rows > kMostSets) return false;
  return difficulty(shape, rows) < hardest(v);
}

Recipe search_orbits(Shape shape, std::int64_t rows_to_beat, Random random, Budget& budget) {
  // Races would only creep down from a bound that any of them beats with ease.
  std::int64_t bound = std::min<std::int64_t>(rows_to_beat, OrbitLedger::kMostRows);
  const std::int64_t tuples = power(shape.values, shape.strength);
  while (difficulty(shape, bound) < hardest(shape.values) / 6 && bound > 2 * tuples) {
    bound -= 1 + bound / 16;
  }
  if (!budget.affords(2000 * shape.columns * shape.values)) return {};
  const std::vector<Symmetry> symmetries = list_symmetries(shape, bound);
  budget.spend(300 * symmetries.size());
  // The largest groups leave a starter or two, so few cells that they cover at once or never. They
  // would lose a race against the others before their luck had been tried.
  std::vector<Symmetry> largest;
  std::ranges::copy_if(symmetries, std::back_inserter(largest), [&](const Symmetry& symmetry) {
    return symmetry.on_columns.multipliers > 1 && symmetry.rows(3) >= bound;
  });
  Budget lottery(budget, budget.left() / 5);
  Recipe best = race(largest, shape.columns, bound - 1, random, lottery);
  bound = std::min(bound, best.rows);
  // Short races take long strides. Each kind goes on until it fails.
  for (const auto& [part, stride] : {std::pair(16, 16), {8, 64}, {2, 0}, {1, 0}}) {
    while (suits_orbits(shape, bound) && budget.affords(1)) {
      const std::int64_t goal = bound - 1 - (stride == 0 ? 0 : bound / stride);
      Budget share(budget, budget.left() / part);
      best.keep_smaller(race(symmetries, shape.columns, goal, random, share));
      bound = std::min(bound, best.rows);
      if (bound > goal) break;
    }
  }
  return best;
}

}  // namespace tway::construct
