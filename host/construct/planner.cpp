#include "construct/planner.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>
#include <vector>

#include "construct/cyclotomy.hpp"
#include "construct/family_ladder.hpp"
#include "construct/lanes.hpp"

namespace tway::construct {
namespace {

using Search = std::function<Recipe(Shape, std::int64_t rows_to_beat, Random, Budget&)>;

void add_cyclotomic(Shape shape, std::int64_t rows_to_beat, Catalog& catalog, Budget& budget) {
  if (shape.strength < 3) return;
  // At strength 3 the checks are cheap, and narrow arrays make good ingredients.
  const int least_columns = shape.strength == 3 ? 0 : shape.columns * 3 / 4;
  Budget share(budget, budget.left() / 4);
  for (Cyclotomic& found : find_cyclotomic(shape, least_columns, rows_to_beat, share)) {
    catalog.add({shape.strength, found.columns, shape.values}, std::move(found.recipe));
  }
}

std::vector<Search> promising_searches(Shape shape, std::int64_t rows_to_beat) {
  std::vector<Search> searches;
  if (!full_layouts(shape, rows_to_beat).empty()) searches.emplace_back(search_full_families);
  if (!partial_layouts(shape, rows_to_beat).empty()) searches.emplace_back(search_partial_families);
  return searches;
}

}  // namespace

void search(Shape shape, std::int64_t rows_to_beat, Random random, int threads, Catalog& catalog,
            Budget& budget) {
  const auto bound = [&] { return std::min(rows_to_beat, catalog.best(shape).rows); };
  if (bound() <= power(shape.values, shape.strength)) return;
  add_cyclotomic(shape, bound(), catalog, budget);
  const std::int64_t limit = bound();
  const std::vector<Search> searches = promising_searches(shape, limit);
  if (searches.empty()) return;
  const int turns = divide_up(std::ssize(searches), kLanes);
  std::array<Recipe, kLanes> found;
  const auto run = [&](int lane, Budget& own) {
    for (int turn = 0; turn < turns; ++turn) {
      const int index = turn * kLanes + lane;
      Budget share(own, own.left() / (turns - turn));
      found[lane].keep_smaller(searches[index % searches.size()](
          shape, std::min(limit, found[lane].rows), random.stream(index), share));
    }
  };
  run_lanes(run, threads, budget);
  for (Recipe& recipe : found) catalog.add(shape, std::move(recipe));
}

}  // namespace tway::construct
