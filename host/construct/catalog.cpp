#include "construct/catalog.hpp"

#include <algorithm>
#include <memory>

#include "construct/binary.hpp"
#include "construct/field.hpp"
#include "construct/orthogonal.hpp"
#include "construct/plane_family.hpp"
#include "construct/products.hpp"
#include "construct/roux.hpp"

namespace tway::construct {
namespace {

// Larger fields pay for their extra columns with too many rows.
constexpr int kFieldsToFuse = 2;

Table one_column(int values) {
  Table table(1);
  for (int value = values - 1; value >= 0; --value) table.cells.push_back(value);
  return table;
}

// The rows with the last column's rarest value cover the other columns at one strength less. Free
// rows make up the promised number.
Recipe derive(const Recipe& recipe, int values) {
  return {recipe.rows / values, [=] {
            const Table whole = recipe.build();
            std::vector<Table> parts(values, Table(whole.columns - 1));
            for (std::int64_t index = 0; index < whole.rows(); ++index) {
              const auto row = whole.row(index);
              if (row.back() != kFree) parts[row.back()].add_row([&](int c) { return row[c]; });
            }
            Table part = std::move(*std::ranges::min_element(parts, {}, &Table::rows));
            part.cells.resize(recipe.rows / values * part.columns, kFree);
            return part;
          }};
}

}  // namespace

void Catalog::add(Shape shape, Recipe recipe) {
  if (!recipe.exists()) return;
  shelf_.emplace_back(shape, std::move(recipe));
  known_.clear();
}

Recipe Catalog::best(Shape shape) {
  Recipe recipe = without_fusion(shape);
  if (recipe.rows == power(shape.values, shape.strength)) return recipe;
  for (int i = 0, q = shape.values; i < kFieldsToFuse; ++i) {
    q = next_prime_power(q + 1);
    if (power(q, shape.strength) - 2 * (q - shape.values) >= recipe.rows) break;
    recipe.keep_smaller(fuse(without_fusion({shape.strength, shape.columns, q}), q, shape.values));
  }
  return recipe;
}

Recipe Catalog::without_fusion(Shape shape) {
  const auto [t, k, v] = shape;
  if (Recipe optimal = orthogonal_array(shape); optimal.exists()) return optimal;
  if (t == 2 && v == 2) return kleitman_spencer(k);
  if (const auto known = known_.find(shape); known != known_.end()) return known->second;
  Recipe recipe = from_shelf(shape);
  recipe.keep_smaller(plane_family(shape));
  if (v == 2) {
    recipe.keep_smaller(johnson_entringer(shape));
    recipe.keep_smaller(nordstrom_robinson(shape));
  }
  if (const int factor = prime_power_factors(v)[0]; factor < v) {
    const Recipe high = without_fusion({t, k, v / factor});
    recipe.keep_smaller(multiply_values(high, without_fusion({t, k, factor}), factor));
  } else if (t == 2) {
    recipe.keep_smaller(orthogonal_product(shape, one_column(v)));
  }
  recipe.keep_smaller(t == 2 ? from_shelf_products(shape) : from_narrower(shape));
  // Recipes hold their ingredients by value, so this keeps the copies shallow.
  const auto shared = std::make_shared<const Recipe>(std::move(recipe));
  return known_[shape] = {shared->rows, [shared] { return shared->build(); }};
}

Recipe Catalog::from_shelf(Shape shape) {
  Recipe recipe;
  for (const auto& [held, source] : shelf_) {
    const int spare = held.strength - shape.strength;
    if (held.values != shape.values || spare < 0 || held.columns - spare < shape.columns) continue;
    Recipe lowered = source;
    for (int i = 0; i < spare; ++i) lowered = derive(lowered, shape.values);
    recipe.keep_smaller(
        {lowered.rows, [=] { return with_columns(lowered.build(), shape.columns); }});
  }
  return recipe;
}

Recipe Catalog::from_shelf_products(Shape shape) {
  const auto [t, k, v] = shape;
  Recipe recipe;
  for (const auto& [held, source] : shelf_) {
    if (held.strength != 2 || held.values != v || held.columns >= k) continue;
    const Table factor = source.build();
    if (is_prime_power(v)) recipe.keep_smaller(orthogonal_product(shape, factor));
    const Recipe other = best({2, divide_up(k, held.columns), v});
    if (other.exists()) recipe.keep_smaller(direct_product(shape, factor, other.build()));
  }
  return recipe;
}

Recipe Catalog::from_narrower(Shape shape) {
  const auto [t, k, v] = shape;
  Recipe recipe;
  for (const int copies : {2, v}) {
    if (t != 3 || (copies > 2 && !is_prime_power(v))) break;
    const int narrow = divide_up(k, copies);
    const Recipe triples = without_fusion({3, narrow, v});
    recipe.keep_smaller(roux(shape, copies, triples, best({2, narrow, v})));
  }
  for (int digits = 2; power(hash_power_copies(shape, digits), 2) < k; ++digits) {
    int q = static_cast<int>(hash_power_copies(shape, digits));
    while (power(q, digits) < k || !is_prime_power(q)) ++q;
    recipe.keep_smaller(hash_power(shape, digits, q, without_fusion({t, q, v})));
  }
  return recipe;
}

}  // namespace tway::construct
