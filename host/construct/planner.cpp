#include "construct/planner.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>
#include <vector>

#include "construct/cyclotomy.hpp"
#include "construct/family_ladder.hpp"
#include "construct/field.hpp"
#include "construct/lanes.hpp"
#include "construct/orbit_race.hpp"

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

bool suits_a_direct_search(Shape shape, std::int64_t rows_to_beat) {
  return rows_to_beat > power(shape.values, shape.strength) &&
         (suits_orbits(shape, rows_to_beat) || !full_layouts(shape, rows_to_beat).empty());
}

// The narrower array on which a product or a doubling rests, and the rows that it has to beat.
struct Ingredient {
  Shape shape;
  std::int64_t rows_to_beat = 0;
};

Ingredient main_ingredient(Shape shape, std::int64_t rows_to_beat, Catalog& catalog) {
  const auto [t, k, v] = shape;
  Ingredient ingredient{shape};
  if (t == 2 && is_prime_power(v)) {
    ingredient = {{2, divide_up(k, v), v}, rows_to_beat - v * (v - 1)};
  } else if (t == 2) {
    int root = 1;
    while (root * root < k) ++root;
    ingredient = {{2, root, v}, (rows_to_beat + v) / 2};
  } else if (t == 3) {
    // A search may yet take a tenth off the array of strength 2.
    const std::int64_t pairs = catalog.best({2, divide_up(k, 2), v}).rows;
    ingredient = {{3, divide_up(k, 2), v}, rows_to_beat - times(pairs - pairs / 10, v - 1)};
  }
  if (ingredient.rows_to_beat <= 0) return ingredient;
  ingredient.rows_to_beat =
      std::min(ingredient.rows_to_beat, catalog.best(ingredient.shape).rows + 1);
  return ingredient;
}

bool suits_ingredients(Shape shape, std::int64_t rows_to_beat, Catalog& catalog) {
  const auto [narrow, bound] = main_ingredient(shape, rows_to_beat, catalog);
  if (narrow.columns <= shape.strength + 1 || bound <= power(shape.values, shape.strength)) {
    return false;
  }
  return suits_a_direct_search(narrow, bound) || suits_ingredients(narrow, bound, catalog);
}

Recipe search_ingredients(Shape shape, std::int64_t rows_to_beat, Random random, Budget& budget) {
  Catalog catalog;
  if (shape.strength == 3) {
    Budget share(budget, budget.left() / 4);
    search({2, divide_up(shape.columns, 2), shape.values}, kTooMany, random.stream(0), 1, catalog,
           share);
  }
  const auto [narrow, bound] = main_ingredient(shape, rows_to_beat, catalog);
  search(narrow, bound, random, 1, catalog, budget);
  return catalog.best(shape);
}

// Lanes take these in turn, so the families share a lane if there is anything else to do.
std::vector<Search> promising_searches(Shape shape, std::int64_t rows_to_beat, Catalog& catalog) {
  std::vector<Search> searches;
  if (!full_layouts(shape, rows_to_beat).empty()) searches.emplace_back(search_full_families);
  if (suits_orbits(shape, rows_to_beat)) searches.emplace_back(search_orbits);
  if (!partial_layouts(shape, rows_to_beat).empty()) searches.emplace_back(search_partial_families);
  if (suits_ingredients(shape, rows_to_beat, catalog)) searches.emplace_back(search_ingredients);
  return searches;
}

}  // namespace

void search(Shape shape, std::int64_t rows_to_beat, Random random, int threads, Catalog& catalog,
            Budget& budget) {
  const auto bound = [&] { return std::min(rows_to_beat, catalog.best(shape).rows); };
  // Kleitman and Spencer's arrays are optimal, as are orthogonal ones.
  if (shape.strength == 2 && shape.values == 2) return;
  if (bound() <= power(shape.values, shape.strength)) return;
  add_cyclotomic(shape, bound(), catalog, budget);
  const std::int64_t limit = bound();
  const std::vector<Search> searches = promising_searches(shape, limit, catalog);
  if (searches.empty()) return;
  const int count = std::max<int>(kLanes, std::ssize(searches));
  std::array<Recipe, kLanes> found;
  const auto run = [&](int lane, Budget& own) {
    for (int index = lane; index < count; index += kLanes) {
      Budget share(own, own.left() / divide_up(count - index, kLanes));
      found[lane].keep_smaller(searches[index % searches.size()](
          shape, std::min(limit, found[lane].rows), random.stream(index), share));
    }
  };
  run_lanes(run, threads, budget);
  for (Recipe& recipe : found) catalog.add(shape, std::move(recipe));
}

}  // namespace tway::construct
