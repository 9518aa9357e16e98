// RapidCheck's side of the benchmarks.
#pragma once

#include <cstdint>

#include "faults.hpp"

namespace tway::bench {

/// The cases that it takes to find the fault, up to `most`, in checks of its default 100 cases.
std::uint64_t rival_cases_to_find(const ValueFault& fault, std::uint64_t seed, std::uint64_t most);

/// What the timed properties have been given.
struct Work {
  std::uint64_t cases = 0;
  std::uint64_t items = 0;  ///< numbers or characters

  bool add(std::size_t count) {
    ++cases;
    items += count;
    return true;
  }
};

enum class Shape : std::uint8_t { kOneInteger, kTwoIntegers, kFiveFields, kVector, kString };

/// One check of so many cases.
void rival_check(Shape shape, int cases, std::uint64_t seed, Work& work);

}  // namespace tway::bench
