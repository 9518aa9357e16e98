#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <vector>

#include "construct/binary.hpp"
#include "construct/catalog.hpp"
#include "construct/cyclotomy.hpp"
#include "construct/orthogonal.hpp"
#include "construct/plane_family.hpp"
#include "construct/products.hpp"
#include "construct/roux.hpp"
#include "tests/construct/cover.hpp"

namespace tway::construct {
namespace {

void check(const Recipe& recipe, Shape shape, std::int64_t rows) {
  CAPTURE(shape.strength, shape.columns, shape.values);
  CHECK(recipe.rows == rows);
  CHECK(delivers(recipe, shape));
}

TEST_CASE("counts saturate") {
  CHECK(choose(36, 6) == 1'947'792);
  CHECK(choose(3, 4) == 0);
  CHECK(choose(10'000, 12) == kTooMany);
  CHECK(power(1000, 12) == kTooMany);
}

TEST_CASE("orthogonal arrays have one row for each tuple") {
  for (const Shape shape : {Shape{1, 9, 6},
                            {2, 3, 6},
                            {4, 5, 3},
                            {6, 6, 2},
                            {2, 10, 9},
                            {3, 6, 4},
                            {3, 10, 8},
                            {3, 6, 5},
                            {4, 6, 5}}) {
    check(orthogonal_array(shape), shape, power(shape.values, shape.strength));
  }
  CHECK_FALSE(orthogonal_array({2, 4, 6}).exists());
  CHECK_FALSE(orthogonal_array({3, 7, 5}).exists());
}

TEST_CASE("values multiply and fuse") {
  check(multiply_values(orthogonal_array({2, 4, 4}), orthogonal_array({2, 4, 3}), 3), {2, 4, 12},
        144);
  check(fuse(orthogonal_array({2, 17, 16}), 16, 14), {2, 17, 14}, 252);
  check(fuse(orthogonal_array({3, 8, 7}), 7, 6), {3, 8, 6}, 341);
  check(fuse(plane_family({3, 13, 3}), 3, 2), {3, 13, 2}, 51);
}

TEST_CASE("binary arrays have their known sizes") {
  check(kleitman_spencer(3), {2, 3, 2}, 4);
  check(kleitman_spencer(35), {2, 35, 2}, 8);
  check(kleitman_spencer(36), {2, 36, 2}, 9);
  for (int t = 2; t <= 8; ++t) {
    check(johnson_entringer({t, t + 2, 2}), {t, t + 2, 2}, power(2, t + 2) / 3);
  }
  for (int t = 4; t <= 7; ++t) {
    check(nordstrom_robinson({t, t + 9, 2}), {t, t + 9, 2}, power(2, t + 1));
  }
  CHECK_FALSE(nordstrom_robinson({5, 15, 2}).exists());
}

TEST_CASE("products share constant rows") {
  Catalog catalog;
  check(catalog.best({2, 35, 5}), {2, 35, 5}, 45);
  check(catalog.best({2, 54, 3}), {2, 54, 3}, 21);
  // With v + 1 columns, no two rows of an orthogonal array differ everywhere.
  const Table narrow = orthogonal_array({2, 4, 4}).build();
  const Table wide = orthogonal_array({2, 5, 4}).build();
  check(orthogonal_product({2, 20, 4}, wide), {2, 20, 4}, 28);
  check(direct_product({2, 25, 4}, wide, wide), {2, 25, 4}, 30);
  check(direct_product({2, 20, 4}, wide, narrow), {2, 20, 4}, 28);
}

TEST_CASE("columns are copied at strength 3 and above") {
  check(roux({3, 8, 6}, 2, orthogonal_array({3, 4, 6}), fuse(orthogonal_array({2, 4, 7}), 7, 6)),
        {3, 8, 6}, 216 + 5 * 47);
  check(roux({3, 19, 4}, 4, orthogonal_array({3, 5, 4}), orthogonal_array({2, 5, 4})), {3, 19, 4},
        64 + 3 * 16 + 48);
  check(hash_power({3, 16, 2}, 2, 4, orthogonal_array({3, 4, 2})), {3, 16, 2}, 3 * 7 + 1);
  check(hash_power({3, 16, 3}, 2, 4, orthogonal_array({3, 4, 3})), {3, 16, 3}, 4 * 26 + 1);
  check(hash_power({4, 25, 2}, 2, 5, orthogonal_array({4, 5, 2})), {4, 25, 2}, 5 * 15 + 1);
}

TEST_CASE("two blocks cover a projective plane") {
  for (const int q : {3, 4, 5}) {
    const Shape whole{3, q * q + q + 1, q};
    const Shape affine{3, q * q - q - 1, q};
    check(plane_family(whole), whole, 2 * q * q * q - 1);
    check(plane_family(affine), affine, 2 * q * q * q - q);
  }
}

TEST_CASE("cyclotomy finds Paley's and Colbourn's arrays") {
  const auto smallest = [](Shape shape) {
    Budget budget(20'000'000);
    Recipe best;
    for (const Cyclotomic& found : find_cyclotomic(shape, shape.columns, 200, budget)) {
      best.keep_smaller(found.recipe);
    }
    return best;
  };
  check(smallest({3, 11, 2}), {3, 11, 2}, 12);
  check(smallest({4, 12, 2}), {4, 12, 2}, 24);
  check(smallest({3, 38, 4}), {3, 38, 4}, 152);
}

TEST_CASE("the catalog delivers what it promises") {
  Catalog catalog;
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const int t = 2 + trial % 3;
    const Shape shape{t, t + random.below(t == 2 ? 60 : 60 / t - 6),
                      2 + random.below(t == 2 ? 11 : 8 - t)};
    const Recipe recipe = catalog.best(shape);
    CAPTURE(shape.strength, shape.columns, shape.values);
    CHECK((recipe.exists() ? delivers(recipe, shape) : t > 3));
  }
}

}  // namespace
}  // namespace tway::construct
