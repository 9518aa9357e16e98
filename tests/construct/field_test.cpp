#include "construct/field.hpp"

#include <catch2/catch_test_macros.hpp>
#include <vector>

namespace tway::construct {
namespace {

bool obeys_the_axioms(const Field& f) {
  for (int a = 0; a < f.order(); ++a) {
    if (f.add(a, 0) != a || f.multiply(a, 1) != a || f.subtract(a, a) != 0) return false;
    if (a != 0 && (f.multiply(a, f.invert(a)) != 1 || f.exp(f.log(a)) != a)) return false;
    for (int b = 0; b < f.order(); ++b) {
      for (int c = 0; c < f.order(); ++c) {
        if (f.multiply(a, f.add(b, c)) != f.add(f.multiply(a, b), f.multiply(a, c))) return false;
      }
    }
  }
  return true;
}

TEST_CASE("fields obey the axioms") {
  for (const int order : {2, 3, 4, 5, 7, 8, 9, 16, 25, 27, 31}) {
    CAPTURE(order);
    CHECK(obeys_the_axioms(Field(order)));
  }
}

TEST_CASE("numbers split into prime powers") {
  CHECK(prime_power_factors(360) == std::vector{8, 9, 5});
  CHECK_FALSE(is_prime_power(1));
  CHECK(next_prime_power(14) == 16);
  CHECK(next_prime_power(1000) == 1009);
}

}  // namespace
}  // namespace tway::construct
