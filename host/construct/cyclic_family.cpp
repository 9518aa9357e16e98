#include "construct/cyclic_family.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "construct/orbits.hpp"

namespace tway::construct {
namespace {

constexpr std::int64_t kMostSets = 100'000;
// With more runs than this, the plain search did better on all of 20 layouts.
constexpr int kMostRuns = 6;
// The work on trials for a block, over that of one pass through the sets.
constexpr int kTrialsPerPass = 2;

// Long runs come first, since they have the fewest sets.
using ByLength = std::map<int, std::vector<Vector>, std::greater<>>;

Vector random_vector(Shape shape, Random& random) {
  Vector vector{};
  for (int i = 0; i < shape.strength; ++i) vector[i] = random.below(shape.values);
  return vector;
}

Cost set_cost(Shape shape) { return 20 + power(shape.strength, 3); }

// For each m up to `longest`, values of x^t for which x^m is the first constant power.
ByLength remainders_by_length(const Arithmetic& field, Shape shape, int longest, Random& random,
                              Budget& budget) {
  const int t = shape.strength;
  ByLength remainders;
  for (std::int64_t left = 3 * power(shape.values, t); left > 0 && budget.left() > 0; --left) {
    const Vector remainder = random_vector(shape, random);
    Vector point{1};
    int length = 1;
    for (; length <= longest && remainder[0] != 0; ++length) {
      point = field.shift(point, remainder, t);
      if (std::count(point.begin() + 1, point.begin() + t, 0) < t - 1) continue;
      remainders[length].push_back(remainder);
      break;
    }
    budget.spend(4 * t * length);
  }
  return remainders;
}

// Takes out one block at a time, and puts in the best of many random ones.
class Search {
 public:
  Search(const FamilyLayout& layout, const Arithmetic& field, AffineGroup group,
         const std::vector<Vector>& remainders, Random random, Budget& budget)
      : layout_(layout), field_(field), group_(group), remainders_(remainders), random_(random) {
    const int t = layout.shape.strength;
    const std::vector<std::uint16_t> sets = least_sets(group, group.moved(), t);
    for (auto set = sets.begin(); set != sets.end(); set += t) {
      std::copy_n(set, t, sets_.emplace_back().begin());
    }
    budget.spend(20 * t * t * sets_.size());
    covering_.resize(sets_.size());
    blocks_.resize(layout.units.size());
    for (int index = 0; index < std::ssize(blocks_); ++index) {
      renew(blocks_[index]);
      note_cover(index, budget);
    }
    step(budget);
  }

  void run(Budget& budget) {
    while (uncovered() > 0 && budget.affords(1)) step(budget);
  }

  /// The fewest uncovered orbits so far.
  [[nodiscard]] std::size_t uncovered() const { return best_uncovered_.size(); }

  [[nodiscard]] FoundFamily best() const {
    const auto [t, k, q] = layout_.shape;
    FoundFamily found{Family(layout_), {}};
    for (int index = 0; index < std::ssize(best_); ++index) {
      std::copy_n(best_[index].vectors.begin(), k, found.family.vectors[index].begin());
    }
    for (const Permutation& shift : group_.elements(group_.moved())) {
      for (ColumnSet set : best_uncovered_) {
        for (int i = 0; i < t; ++i) set[i] = shift[set[i]];
        std::sort(set.begin(), set.begin() + t);
        if (set[t - 1] < k) found.uncovered.push_back(set);
      }
    }
    // An orbit may be short.
    std::ranges::sort(found.uncovered);
    found.uncovered.erase(std::ranges::unique(found.uncovered).begin(), found.uncovered.end());
    return found;
  }

 private:
  struct Block {
    Vector remainder{};
    std::vector<Vector> vectors;
  };

  void renew_run(Block& block, int run) {
    Vector vector = random_vector(layout_.shape, random_);
    for (int i = 0; i < group_.length; ++i) {
      block.vectors[run * group_.length + i] = vector;
      vector = field_.shift(vector, block.remainder, layout_.shape.strength);
    }
  }

  void renew(Block& block) {
    block.remainder = remainders_[random_.below(std::ssize(remainders_))];
    block.vectors.resize(group_.moved());
    for (int run = 0; run < group_.runs; ++run) renew_run(block, run);
  }

  [[nodiscard]] bool covers(const Block& block, const ColumnSet& set) const {
    const int t = layout_.shape.strength;
    return field_.dot(field_.normal(block.vectors, set, t), block.vectors[set[0]], t) != 0;
  }

  void note_cover(int index, Budget& budget) {
    const kernels::Word bit = kernels::bit_of(index);
    for (std::size_t set = 0; set < sets_.size(); ++set) {
      covering_[set] = (covering_[set] & ~bit) | (covers(blocks_[index], sets_[set]) ? bit : 0);
    }
    budget.spend(sets_.size() * set_cost(layout_.shape));
  }

  // Those that no block outside the mask covers.
  [[nodiscard]] std::vector<ColumnSet> sets_covered_within(kernels::Word mask) const {
    std::vector<ColumnSet> sets;
    for (std::size_t set = 0; set < sets_.size(); ++set) {
      if ((covering_[set] & ~mask) == 0) sets.push_back(sets_[set]);
    }
    return sets;
  }

  void step(Budget& budget) {
    replace(turn_++ % std::ssize(blocks_), budget);
    std::vector<ColumnSet> uncovered = sets_covered_within(0);
    if (!best_.empty() && uncovered.size() >= best_uncovered_.size()) return;
    best_ = blocks_;
    best_uncovered_ = std::move(uncovered);
  }

  void replace(int index, Budget& budget) {
    const std::vector<ColumnSet> needed = sets_covered_within(kernels::bit_of(index));
    // Allowing one more than now lets the search leave a local optimum.
    std::int64_t most_missed = std::ranges::count(covering_, 0) + 1;
    const Cost per_set = set_cost(layout_.shape);
    Block trial;
    for (Cost spent = 0; spent < kTrialsPerPass * per_set * sets_.size() && most_missed >= 0;) {
      trial = blocks_[index];
      if (group_.runs == 1 || random_.below(4) == 0) {
        renew(trial);
      } else {
        renew_run(trial, random_.below(group_.runs));
      }
      std::int64_t missed = 0;
      Cost cost = 50 + 4 * layout_.shape.strength * group_.length;
      for (auto set = needed.begin(); set != needed.end() && missed <= most_missed; ++set) {
        missed += covers(trial, *set) ? 0 : 1;
        cost += per_set;
      }
      spent += cost;
      budget.spend(cost);
      if (missed > most_missed) continue;
      std::swap(blocks_[index], trial);
      most_missed = missed == 0 ? -1 : missed;
    }
    note_cover(index, budget);
  }

  const FamilyLayout& layout_;
  const Arithmetic& field_;
  AffineGroup group_;
  const std::vector<Vector>& remainders_;
  Random random_;
  std::vector<ColumnSet> sets_;
  /// For each set, a bit for each block that covers it.
  std::vector<kernels::Word> covering_;
  std::vector<Block> blocks_;
  std::int64_t turn_ = 0;
  std::vector<Block> best_;
  std::vector<ColumnSet> best_uncovered_;
};

}  // namespace

std::optional<FoundFamily> search_cyclic_family(const FamilyLayout& layout, Random random,
                                                Budget& budget) {
  const auto [t, k, q] = layout.shape;
  const Arithmetic field(q);
  const int most_columns = k + 1 + k / 2;
  Budget sampling(budget, budget.left() / 8);
  const auto remainders = remainders_by_length(field, layout.shape, most_columns, random, sampling);
  std::vector<std::unique_ptr<Search>> searches;
  Budget setting_up(budget, budget.left() / 2);
  for (const auto& [length, choices] : remainders) {
    const AffineGroup group{length, divide_up(k, length)};
    const std::int64_t sets = choose(group.moved(), t) / length;
    if (length <= t || group.runs > kMostRuns || group.moved() > most_columns || sets > kMostSets ||
        !setting_up.affords(sets * set_cost(layout.shape) *
                            (layout.blocks() + 2 + kTrialsPerPass))) {
      continue;
    }
    searches.push_back(
        std::make_unique<Search>(layout, field, group, choices, random.stream(length), setting_up));
    if (searches.back()->uncovered() == 0) return searches.back()->best();
  }
  if (searches.empty()) return {};
  // Each round drops the worse half of the lengths.
  for (int rounds = std::bit_width(searches.size() - 1) + 1; rounds > 0; --rounds) {
    const Cost work = budget.left() / rounds / searches.size();
    for (const auto& search : searches) {
      Budget share(budget, work);
      search->run(share);
      if (search->uncovered() == 0) return search->best();
    }
    std::ranges::stable_sort(searches, {}, &Search::uncovered);
    searches.resize((searches.size() + 1) / 2);
  }
  return searches.front()->best();
}

}  // namespace tway::construct
