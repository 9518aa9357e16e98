// How a request is answered at random, and how its picks fall into boundary classes.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/base.hpp"
#include "tway/arbitrary/picker.hpp"

namespace tway::detail::picks {

using kernels::Random;

/// From 0 to `max`, evenly.
inline std::uint64_t up_to(std::uint64_t max, Random& random) {
  const std::uint64_t word = random.next();
  return static_cast<std::uint64_t>((static_cast<unsigned __int128>(word) * max + word) >> 64);
}

/// In [0, 1).
inline double fraction(Random& random) {
  return static_cast<double>(random.next() >> 11) * 0x1p-53;
}

class Spread {
 public:
  virtual ~Spread() = default;
  virtual std::uint64_t draw(Random& random) const = 0;
  [[nodiscard]] virtual int class_count() const = 0;
  virtual std::uint64_t draw_in_class(int index, Random& random) const = 0;
};

/// Consecutive picks that make up one class.
struct Band {
  std::uint64_t size = 1;
  double weight = 1;
};

/// The bands follow each other from pick 0. Their weights are positive.
std::shared_ptr<const Spread> banded(const std::vector<Band>& bands);

std::uint64_t draw(const Request& request, Random& random);
int class_count(const Request& request);
std::uint64_t draw_in_class(const Request& request, int index, Random& random);

}  // namespace tway::detail::picks
