#include "factory/keys.hpp"

#include <algorithm>

namespace tway::detail::factory {
namespace {

/// Says where each digit goes.
class DigitPlaces {
 public:
  struct Place {
    std::size_t number;
    std::uint64_t scale;
  };

  Place next(std::uint64_t radix) {
    if (scale_ > kNumberLimit / radix) {
      ++number_;
      scale_ = 1;
    }
    return {.number = number_, .scale = std::exchange(scale_, scale_ * radix)};
  }

 private:
  static constexpr std::uint64_t kNumberLimit = std::uint64_t{1} << 60;

  std::size_t number_ = 1;
  std::uint64_t scale_ = 1;
};

}  // namespace

std::vector<std::uint64_t> pack_choices(const Wave& wave, const Choices& choices) {
  std::vector<std::uint64_t> numbers{static_cast<std::uint64_t>(wave.depth())};
  DigitPlaces places;
  Choices walked = wave.path_to(0);
  wave.complete(0, walked, [&](int part) {
    const auto [number, scale] = places.next(wave[part].choice_count());
    numbers.resize(number + 1);
    numbers[number] += scale * choices[part];
    return choices[part];
  });
  return numbers;
}

std::optional<Choices> unpack_choices(const Wave& wave, std::span<const std::uint64_t> numbers) {
  DigitPlaces places;
  Choices choices = wave.path_to(0);
  wave.complete(0, choices, [&](int part) {
    const int radix = wave[part].choice_count();
    const auto [number, scale] = places.next(radix);
    return number < numbers.size() ? static_cast<int>(numbers[number] / scale % radix) : 0;
  });
  if (!std::ranges::equal(pack_choices(wave, choices), numbers)) return std::nullopt;
  return choices;
}

}  // namespace tway::detail::factory
