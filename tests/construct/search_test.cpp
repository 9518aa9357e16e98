#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "construct/cyclic_family.hpp"
#include "construct/cyclic_greedy.hpp"
#include "construct/family_ladder.hpp"
#include "construct/family_patch.hpp"
#include "construct/family_search.hpp"
#include "construct/orbit_race.hpp"
#include "construct/orbit_search.hpp"
#include "tests/construct/cover.hpp"

namespace tway::construct {
namespace {

std::vector<std::vector<int>> sorted_sets(const FoundFamily& found) {
  std::vector<std::vector<int>> sets;
  for (const ColumnSet& set : found.uncovered) {
    sets.emplace_back(set.begin(), set.begin() + found.family.layout.shape.strength);
    std::ranges::sort(sets.back());
  }
  std::ranges::sort(sets);
  return sets;
}

std::vector<int> losses(const OrbitLedger& ledger) {
  std::vector<int> result;
  for (int variable = 0; variable < std::ssize(ledger.starters()); ++variable) {
    result.push_back(ledger.loss(variable));
  }
  return result;
}

TEST_CASE("a family search knows exactly the sets that it leaves uncovered") {
  // Too few blocks, so that sets remain. One has more than a word of columns.
  const std::vector<FamilyLayout> layouts{
      {{3, 67, 2}, false, {{}, {}}}, {{3, 14, 4}, true, {{2, 2}}}, {{4, 13, 3}, true, {{}, {2, 3}}},
      {{4, 12, 3}, false, {{2, 2}}}, {{5, 9, 3}, false, {{}}},     {{3, 12, 9}, false, {{}}}};
  for (const FamilyLayout& layout : layouts) {
    const auto [t, k, q] = layout.shape;
    CAPTURE(t, k, q);
    Budget budget(least_search_cost(layout) + 300'000);
    const FoundFamily found = search_family(layout, Random(1), budget);
    const Table table = expand(found.family);
    CHECK(table.rows() == layout.rows());
    CHECK(sorted_sets(found) == uncovered_sets(table.cells, std::vector(k, q), t));
  }
}

TEST_CASE("a quasi-cyclic family knows its uncovered sets, and may have none") {
  for (const Shape shape : {Shape{4, 17, 4}, {4, 15, 3}, {3, 19, 3}}) {
    CAPTURE(shape.strength, shape.columns, shape.values);
    Budget budget(3'000'000);
    const auto found = search_cyclic_family({shape, false, {{}, {}}}, Random(1), budget);
    REQUIRE(found);
    CHECK(found->uncovered.empty() == (shape.values == 4));
    CHECK(sorted_sets(*found) == uncovered_sets(expand(found->family).cells,
                                                std::vector(shape.columns, shape.values),
                                                shape.strength));
  }
}

TEST_CASE("a patched family covers, also with fewer values") {
  Budget searching(300'000);
  const FoundFamily found = search_family({{3, 24, 4}, false, {{}, {}}}, Random(1), searching);
  REQUIRE_FALSE(found.uncovered.empty());
  for (const int values : {4, 3}) {
    Budget budget(1'000'000);
    CHECK(delivers(patch_family(found, values, Random(1), budget), {3, 24, values}));
  }
}

TEST_CASE("the ladder of families falls in rows and rises in difficulty") {
  const std::vector<FamilyLayout> ladder = full_layouts({4, 43, 8}, 30'000);
  REQUIRE(ladder.size() > 2);
  for (std::size_t rung = 1; rung < ladder.size(); ++rung) {
    CHECK(ladder[rung].rows() <= ladder[rung - 1].rows());
    CHECK(difficulty(ladder[rung]) > difficulty(ladder[rung - 1]));
  }
  Budget budget(3'000'000);
  const Recipe recipe = search_full_families({4, 9, 4}, 600, Random(1), budget);
  CHECK(recipe.rows <= 511);
  CHECK(delivers(recipe, {4, 9, 4}));
}

TEST_CASE("every kind of symmetry develops into a covering array") {
  Random random(1);
  for (const Shape shape : {Shape{2, 9, 5}, {2, 7, 6}, {3, 8, 4}, {4, 9, 2}}) {
    const std::vector<Symmetry> symmetries = list_symmetries(shape, 200);
    for (int trial = 0; trial < 50; ++trial) {
      const Symmetry& symmetry = symmetries[random.below(std::ssize(symmetries))];
      CAPTURE(shape.strength, shape.values, trial);
      Budget budget(OrbitLedger::set_up_cost(symmetry, 2) + 20'000);
      OrbitSearch search(symmetry, 2, random.stream(trial), budget);
      const bool is_solved = search.run(budget) == 0;
      Budget patching(kTooMany);
      const Recipe recipe = search.finish(shape.columns, patching);
      CHECK(delivers(recipe, shape));
      CHECK((!is_solved || recipe.rows == symmetry.rows(2)));
    }
  }
}

TEST_CASE("an orbit ledger depends only on its starters") {
  Random random(2);
  Budget budget(kTooMany);
  const std::vector<Symmetry> symmetries = list_symmetries({3, 10, 3}, 60);
  for (int trial = 0; trial < 30; ++trial) {
    const Symmetry& symmetry = symmetries[random.below(std::ssize(symmetries))];
    const OrbitLedger fresh(symmetry, 2, random, budget);
    OrbitLedger moved(symmetry, 2, random, budget);
    for (int variable = 0; variable < std::ssize(fresh.starters()); ++variable) {
      moved.set({variable, fresh.starters()[variable]}, budget);
    }
    CHECK(std::ranges::is_permutation(moved.unmet(), fresh.unmet()));
    CHECK(losses(moved) == losses(fresh));
  }
}

TEST_CASE("greedy rows and their translates cover, in about as many rows as estimated") {
  // Columns that take one word of bits, several, and a word with bits to spare.
  for (const Shape shape : {Shape{3, 40, 2}, {3, 12, 6}, {4, 9, 3}, {5, 8, 3}, {3, 8, 13}}) {
    CAPTURE(shape.strength, shape.columns, shape.values);
    Budget budget(0);
    const Table table = build_greedy(shape, Random(1), budget);
    CHECK(covers(table, shape));
    CHECK(table.rows() <= estimate_greedy(shape).rows * 5 / 4);
  }
}

TEST_CASE("a race of symmetries beats the product") {
  Budget budget(30'000'000);
  const Recipe recipe = search_orbits({2, 7, 5}, 45, Random(1), budget);
  CHECK(recipe.rows <= 33);
  CHECK(delivers(recipe, {2, 7, 5}));
}

}  // namespace
}  // namespace tway::construct
