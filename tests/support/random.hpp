// Seeded random choices that are the same with every standard library, so a seed replays a failure.
#pragma once

#include <cstdint>
#include <iterator>
#include <random>
#include <utility>
#include <vector>

namespace tway::testing {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// From 0 to `count - 1`.
  int below(std::int64_t count) {
    return static_cast<int>(engine_() % static_cast<std::uint64_t>(count));
  }
  /// Both ends included.
  int between(int least, std::int64_t most) { return least + below(most - least + 1); }
  bool one_in(int count) { return below(count) == 0; }

  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (auto left = std::ssize(items); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tway::testing
