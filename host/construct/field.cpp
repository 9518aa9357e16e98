#include "construct/field.hpp"

#include <cassert>

namespace tway::construct {

int least_prime_factor(int number) {
  for (int prime = 2; prime <= number / prime; ++prime) {
    if (number % prime == 0) return prime;
  }
  return number;
}

std::vector<int> prime_power_factors(int number) {
  std::vector<int> factors;
  while (number > 1) {
    const int prime = least_prime_factor(number);
    factors.push_back(1);
    for (; number % prime == 0; number /= prime) factors.back() *= prime;
  }
  return factors;
}

bool is_prime_power(int number) { return prime_power_factors(number).size() == 1; }

int next_prime_power(int number) {
  while (!is_prime_power(number)) ++number;
  return number;
}

Field::Field(int order)
    : order_(order), prime_(least_prime_factor(order)), powers_(2 * order), logs_(order) {
  assert(is_prime_power(order));
  int remainder = 1;
  while (!try_modulus(remainder)) ++remainder;
  for (int exponent = 0; exponent < order_ - 1; ++exponent) {
    logs_[powers_[exponent]] = exponent;
    powers_[exponent + order_ - 1] = powers_[exponent];
  }
}

int Field::add_digits(int a, int b) const {
  int sum = 0;
  for (int place = 1; a != 0 || b != 0; place *= prime_, a /= prime_, b /= prime_) {
    sum += (a + b) % prime_ * place;
  }
  return sum;
}

// Lists the powers of x where x^degree = remainder. They make a field if x has full order.
bool Field::try_modulus(int remainder) {
  if (remainder % prime_ == 0) return false;
  std::vector<int> multiples(prime_);
  for (int digit = 1; digit < prime_; ++digit) {
    multiples[digit] = add(multiples[digit - 1], remainder);
  }
  const int top = order_ / prime_;
  int power = 1;
  for (int exponent = 0; exponent < order_ - 1; ++exponent) {
    if (exponent > 0 && power == 1) return false;
    powers_[exponent] = power;
    power = add(power % top * prime_, multiples[power / top]);
  }
  return true;
}

}  // namespace tway::construct
