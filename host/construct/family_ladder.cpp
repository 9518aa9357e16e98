#include "construct/family_ladder.hpp"

#include <algorithm>
#include <utility>

#include "construct/cyclic_family.hpp"
#include "construct/family_patch.hpp"
#include "construct/family_search.hpp"
#include "construct/field.hpp"
#include "construct/orthogonal.hpp"

namespace tway::construct {
namespace {

// Difficulties. The first few steps solve an easy layout. Wide families stall at about 0.5, while
// narrow ones, which can hit upon a good code, reach 1.5.
constexpr double kEasy = 0.15;
constexpr double kHardestFull = 2;
constexpr double kEasiestPartial = 0.3;
constexpr double kHardestPartial = 12;
constexpr int kMostBlocks = 60;

// The shape over the field, or no columns if families do not suit it. Over two elements, a block
// covers too few sets.
Shape over_field(Shape shape) {
  const auto [t, k, v] = shape;
  const bool suits = t >= 3 && t <= kLargestFamilyStrength && v >= 3 && v <= kLargestFamilyField &&
                     k > t + 1 && k <= UINT16_MAX && choose(k, t) < kTooMany;
  return {t, suits ? k : 0, next_prime_power(v)};
}

FamilyLayout layout_of(Shape shape, bool affine, int blocks, int close_pairs, int loose_pairs) {
  FamilyLayout layout{shape, affine, std::vector<Unit>(blocks - 2 * (close_pairs + loose_pairs))};
  layout.units.insert(layout.units.end(), close_pairs, {2, shape.strength - 1});
  layout.units.insert(layout.units.end(), loose_pairs, {2, shape.strength - 2});
  return layout;
}

std::vector<FamilyLayout> layouts_with_blocks(Shape shape, int blocks) {
  std::vector<FamilyLayout> layouts;
  for (const bool affine : {false, true}) {
    for (int close = 0; close <= blocks / 2; ++close) {
      layouts.push_back(layout_of(shape, affine, blocks, close, 0));
      if (shape.strength == 3 || close == blocks / 2) continue;
      layouts.push_back(layout_of(shape, affine, blocks, close, blocks / 2 - close));
    }
  }
  return layouts;
}

Recipe recipe_for(const FoundFamily& found, int values, Random random, Budget& budget) {
  if (!found.uncovered.empty()) return patch_family(found, values, random, budget);
  const FamilyLayout& layout = found.family.layout;
  const Recipe whole{layout.rows(), [family = found.family] { return expand(family); }};
  return fuse(whole, layout.shape.values, values);
}

// Searches with most of `work`, and patches with the rest if it has to.
Recipe attempt(const FamilyLayout& layout, int values, Cost work, Random& random, Budget& budget) {
  Budget share(budget, work);
  if (!share.affords(least_search_cost(layout))) return {};
  Budget searching(share, work / 4 * 3);
  const FoundFamily found = search_family(layout, Random(random.next()), searching);
  return recipe_for(found, values, Random(random.next()), share);
}

// Luck decides here, and a quasi-cyclic family either covers soon or not at all.
Recipe search_cyclic_families(Shape shape, std::int64_t rows_to_beat, Random random,
                              Budget& budget) {
  Recipe best;
  for (const FamilyLayout& layout : partial_layouts(shape, rows_to_beat)) {
    Budget share(budget, budget.left() / 4 * 3);
    const auto found = search_cyclic_family(layout, Random(random.next()), share);
    if (!found) break;
    best.keep_smaller(recipe_for(*found, shape.values, Random(random.next()), budget));
    if (!found->uncovered.empty()) break;
  }
  return best;
}

}  // namespace

std::vector<FamilyLayout> full_layouts(Shape shape, std::int64_t rows_to_beat) {
  const Shape wide = over_field(shape);
  const std::int64_t limit = rows_to_beat + 2 * (wide.values - shape.values);
  std::vector<std::pair<std::int64_t, FamilyLayout>> by_rows;
  for (int blocks = 2; wide.columns > 0 && blocks <= kMostBlocks; ++blocks) {
    if (layout_of(wide, true, blocks, blocks / 2, 0).rows() >= limit) break;
    const double plain = difficulty(layout_of(wide, false, blocks, 0, 0));
    if (plain > kHardestFull) continue;
    for (FamilyLayout& layout : layouts_with_blocks(wide, blocks)) {
      if (layout.rows() < limit) by_rows.emplace_back(layout.rows(), std::move(layout));
    }
    if (plain < kEasy / 10) break;
  }
  std::ranges::stable_sort(by_rows, {}, [](const auto& entry) { return entry.first; });
  std::vector<FamilyLayout> ladder;
  double hardest = kHardestFull;
  for (auto& [rows, layout] : by_rows) {
    if (hardest < kEasy / 4 || difficulty(layout) >= hardest) continue;
    hardest = difficulty(layout);
    ladder.push_back(std::move(layout));
  }
  std::ranges::reverse(ladder);
  return ladder;
}

Recipe search_full_families(Shape shape, std::int64_t rows_to_beat, Random random, Budget& budget) {
  const std::vector<FamilyLayout> ladder = full_layouts(shape, rows_to_beat);
  // Two short rounds bisect the ladder, and a long one goes on from there a rung at a time.
  int solved = -1;
  Recipe best;
  for (const int part : {64, 8, 1}) {
    Budget round(budget, budget.left() / part);
    for (int failed = std::ssize(ladder); failed - solved > 1;) {
      const int rung = part == 1 ? solved + 1 : (solved + failed) / 2;
      const Cost work = round.left() / (part == 1 ? 1 : 2);
      Recipe found = attempt(ladder[rung], shape.values, work, random, round);
      (found.rows <= ladder[rung].rows() ? solved : failed) = rung;
      best.keep_smaller(std::move(found));
    }
  }
  return best;
}

std::vector<FamilyLayout> partial_layouts(Shape shape, std::int64_t rows_to_beat) {
  const Shape wide = over_field(shape);
  std::vector<FamilyLayout> layouts;
  for (int blocks = 1; wide.columns > 0 && blocks <= kMostBlocks; ++blocks) {
    FamilyLayout layout = layout_of(wide, false, blocks, 0, 0);
    if (layout.rows() >= rows_to_beat || difficulty(layout) < kEasiestPartial) break;
    if (difficulty(layout) <= kHardestPartial) layouts.insert(layouts.begin(), std::move(layout));
  }
  return layouts;
}

Recipe search_partial_families(Shape shape, std::int64_t rows_to_beat, Random random,
                               Budget& budget) {
  Budget cyclic(budget, budget.left() / 3);
  Recipe best = search_cyclic_families(shape, rows_to_beat, random.stream(0), cyclic);
  const std::vector<FamilyLayout> layouts =
      partial_layouts(shape, std::min(rows_to_beat, best.rows));
  if (layouts.empty()) return best;
  std::int64_t favourite_rows = kTooMany;
  const FamilyLayout* favourite = &layouts.front();
  const Cost trial = layouts.size() == 1 ? 0 : budget.left() / (4 * layouts.size());
  for (const FamilyLayout& layout : layouts) {
    Recipe found = attempt(layout, shape.values, trial, random, budget);
    if (found.rows >= favourite_rows) continue;
    favourite_rows = found.rows;
    best.keep_smaller(std::move(found));
    favourite = &layout;
  }
  best.keep_smaller(attempt(*favourite, shape.values, budget.left(), random, budget));
  return best;
}

}  // namespace tway::construct
