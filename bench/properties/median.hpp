#pragma once

#include <algorithm>
#include <vector>

namespace tway::bench {

inline double median(std::vector<double> numbers) {
  std::ranges::sort(numbers);
  return (numbers[numbers.size() / 2] + numbers[(numbers.size() - 1) / 2]) / 2;
}

}  // namespace tway::bench
