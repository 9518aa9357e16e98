// Numbers, booleans and characters. Each takes one pick.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "tway/arbitrary/domain.hpp"

namespace tway {
namespace detail::picks {

/// Counts the integers of a range outwards from the one nearest to zero: 0, -1, 1, -2, 2, and on
/// along the longer side. Offsets from that origin are modulo 2^64.
class NumberLine {
 public:
  template <std::integral T>
  NumberLine(T min, T max) {
    if (min > max) refuse_definition("the minimum of a range is above its maximum");
    origin_ = static_cast<std::uint64_t>(+std::clamp<T>(0, min, max));
    below_ = origin_ - static_cast<std::uint64_t>(+min);
    above_ = static_cast<std::uint64_t>(+max) - origin_;
  }

  [[nodiscard]] Request request() const {
    const std::uint64_t fold = 2 * std::min(below_, above_);
    return {.max = below_ + above_,
            .shape = Request::Shape::kNumber,
            .other_end = fold > 0 && below_ <= above_ ? fold - 1 : fold};
  }

  [[nodiscard]] std::uint64_t number_at(std::uint64_t pick) const {
    const std::uint64_t shorter = std::min(below_, above_);
    if (pick <= 2 * shorter) return origin_ + (pick % 2 == 0 ? pick / 2 : ~(pick / 2));
    return below_ > above_ ? origin_ - (pick - shorter) : origin_ + (pick - shorter);
  }

  /// The number must be in the range.
  template <std::integral T>
  [[nodiscard]] std::uint64_t pick_of(T number) const {
    const bool is_below = number < static_cast<T>(origin_);
    const std::uint64_t offset = static_cast<std::uint64_t>(+number) - origin_;
    const std::uint64_t distance = is_below ? -offset : offset;
    const std::uint64_t shorter = std::min(below_, above_);
    return distance > shorter ? distance + shorter : 2 * distance - (is_below ? 1 : 0);
  }

 private:
  std::uint64_t origin_;
  std::uint64_t below_;
  std::uint64_t above_;
};

template <class T>
void require_in_range(T value, T min, T max, const Unpicker& out) {
  if (!(min <= value && value <= max))
    out.refuse("not in range [" + tway::show(+min) + ", " + tway::show(+max) + "]");
}

}  // namespace detail::picks

/// From `min` to `max`, both included. The default is the nearest to zero.
template <std::integral T = int>
Domain<T> integers(T min = std::numeric_limits<T>::min(), T max = std::numeric_limits<T>::max()) {
  const detail::picks::NumberLine line(min, max);
  const auto build = [line, request = line.request()](Picker& pick) {
    return static_cast<T>(line.number_at(pick.pick(request)));
  };
  return {Arbitrary<T>(build, static_cast<double>(line.request().max) + 1),
          [line, min, max](T number, Unpicker& out) {
            detail::picks::require_in_range(number, min, max, out);
            out.put(line.pick_of(number));
          }};
}

/// Those that a double holds exactly, and tells from their neighbours: up to ±(2^53 - 1).
Domain<std::int64_t> safe_integers();

/// True with this probability, of which 0 and 1 give a constant. The default is false.
Domain<bool> booleans(double probability = 0.5);

template <class T>
concept IsFloat = std::same_as<T, float> || std::same_as<T, double>;

/// From `min` to `max`, which must be finite. The default is the nearest to zero.
template <IsFloat T>
Domain<T> floats(T min, T max);

/// All of them, with both zeros, both infinities and NaN.
template <IsFloat T = double>
Domain<T> floats();

/// ASCII, in the order a-z, A-Z, 0-9, symbols, whitespace, controls.
Domain<char> characters();
/// Those of them that match.
Domain<char> characters(const std::function<bool(char)>& matches);
/// These, in this order.
Domain<char> characters(std::string_view alphabet);
Domain<char> letters();
Domain<char> digits();
Domain<char> symbols();
Domain<char> whitespace();

/// Every 16-bit unit, favouring ASCII and surrogates.
Domain<char16_t> utf16_units();
/// Unicode scalar values, which leaves out the surrogates.
Domain<char32_t> code_points();

}  // namespace tway
