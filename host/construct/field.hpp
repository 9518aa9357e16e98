// The finite field GF(q). An element is a polynomial over GF(p), written as the number whose
// base-p digits are its coefficients, so 0 and 1 are themselves.
#pragma once

#include <cstdint>
#include <vector>

namespace tway::construct {

int least_prime_factor(int number);
/// The powers of distinct primes whose product is `number`.
std::vector<int> prime_power_factors(int number);
bool is_prime_power(int number);
/// The least prime power that is at least `number`.
int next_prime_power(int number);

class Field {
 public:
  /// `order` is a prime power. Takes time and memory in proportion to it.
  explicit Field(int order);

  [[nodiscard]] int order() const { return order_; }
  [[nodiscard]] int add(int a, int b) const {
    if (prime_ == 2) return a ^ b;
    if (prime_ == order_) return a + b - (a + b >= order_ ? order_ : 0);
    return add_digits(a, b);
  }
  [[nodiscard]] int negate(int a) const { return multiply(a, prime_ - 1); }
  [[nodiscard]] int subtract(int a, int b) const { return add(a, negate(b)); }
  [[nodiscard]] int multiply(int a, int b) const {
    return a == 0 || b == 0 ? 0 : powers_[logs_[a] + logs_[b]];
  }
  /// `a` must not be 0.
  [[nodiscard]] int invert(int a) const { return powers_[order_ - 1 - logs_[a]]; }
  /// The logarithm to the base of a fixed primitive element. `a` must not be 0.
  [[nodiscard]] int log(int a) const { return logs_[a]; }
  [[nodiscard]] int exp(std::int64_t exponent) const { return powers_[exponent % (order_ - 1)]; }

 private:
  [[nodiscard]] int add_digits(int a, int b) const;
  bool try_modulus(int remainder);

  int order_;
  int prime_;
  /// Two periods, so that a sum of two logarithms needs no reduction.
  std::vector<int> powers_;
  std::vector<int> logs_;
};

}  // namespace tway::construct
