// Counting without overflow, and estimates that every processor rounds alike.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tway::construct {

/// Stands for every larger count. A sum of a few such counts still fits.
inline constexpr std::int64_t kTooMany = std::int64_t{1} << 58;

inline std::int64_t times(std::int64_t a, std::int64_t b) {
  return b != 0 && a > kTooMany / b ? kTooMany : a * b;
}

inline std::int64_t power(std::int64_t base, int exponent) {
  std::int64_t result = 1;
  for (int i = 0; i < exponent && result < kTooMany; ++i) result = times(result, base);
  return result;
}

inline std::int64_t choose(int n, int k) {
  if (k < 0 || k > n) return 0;
  std::int64_t result = 1;
  for (int i = 1; i <= std::min(k, n - k); ++i) {
    result = times(result, n + 1 - i);
    if (result == kTooMany) return kTooMany;
    result /= i;
  }
  return result;
}

inline int divide_up(int a, int b) { return (a + b - 1) / b; }

// The library's pow and log differ between systems in their last bits. These use only the four
// operations, which do not.

inline double real_power(double base, std::int64_t exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) result *= base;
  }
  return result;
}

/// The natural logarithm of a number that is at least 1, to three digits.
inline double rough_log(double x) {
  int halvings = 0;
  for (; x > 2; ++halvings) x /= 2;
  const double z = (x - 1) / (x + 1);
  return halvings * 0.693147 + 2 * z * (1 + z * z / 3 + z * z * z * z / 5);
}

}  // namespace tway::construct
