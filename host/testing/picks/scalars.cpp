// Booleans and floats. Floats in order are integers in order, so they share the integers' picks.
#include "tway/arbitrary/scalars.hpp"

#include <bit>
#include <cmath>
#include <vector>

#include "testing/picks/spread.hpp"
#include "tway/arbitrary/composition.hpp"

namespace tway {
namespace detail::picks {
namespace {

template <class T>
class Floats : public Spread {
 public:
  /// An infinite range also has NaN, as its last pick.
  Floats(T min, T max) : min_(min), max_(max), line_(rank_of(min), rank_of(max)) {
    using Limits = std::numeric_limits<T>;
    for (const T value : {T{0}, -T{0}, T{1}, T{-1}, min, max, Limits::denorm_min(), Limits::max(),
                          Limits::quiet_NaN()}) {
      if (holds(value) && std::ranges::count(boundaries_, pick_of(value)) == 0)
        boundaries_.push_back(pick_of(value));
    }
  }

  [[nodiscard]] bool holds(T value) const {
    if (std::isnan(value)) return std::isinf(max_);
    return rank_of(min_) <= rank_of(value) && rank_of(value) <= rank_of(max_);
  }

  [[nodiscard]] std::uint64_t last_pick() const {
    return line_.request().max + (std::isinf(max_) ? 1 : 0);
  }

  [[nodiscard]] std::uint64_t pick_of(T value) const {
    return std::isnan(value) ? last_pick() : line_.pick_of(rank_of(value));
  }

  [[nodiscard]] T value_at(std::uint64_t pick) const {
    if (pick > line_.request().max) return std::numeric_limits<T>::quiet_NaN();
    const auto rank = static_cast<Rank>(line_.number_at(pick));
    return rank < 0 ? -std::bit_cast<T>(~rank) : std::bit_cast<T>(rank);
  }

  /// Evenly over a finite range. Otherwise half have any exponent, and half are of everyday size.
  std::uint64_t draw(Random& random) const override {
    constexpr double kEveryday = 1'000;
    if (std::isfinite(max_))
      return pick_of(static_cast<T>(std::lerp(double{min_}, double{max_}, fraction(random))));
    if (random.below(2) == 0) return up_to(last_pick(), random);
    return pick_of(static_cast<T>(std::lerp(-kEveryday, kEveryday, fraction(random))));
  }

  [[nodiscard]] int class_count() const override {
    return static_cast<int>(boundaries_.size()) + 1;
  }

  std::uint64_t draw_in_class(int index, Random& random) const override {
    return index < std::ssize(boundaries_) ? boundaries_[index] : draw(random);
  }

 private:
  using Rank = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;

  /// Zero has rank 0, and negative zero -1.
  static Rank rank_of(T value) {
    return std::signbit(value) ? ~std::bit_cast<Rank>(-value) : std::bit_cast<Rank>(value);
  }

  T min_;
  T max_;
  NumberLine line_;
  Picks boundaries_;
};

template <class T>
Domain<T> floats_between(T min, T max) {
  const auto all = std::make_shared<const Floats<T>>(min, max);
  const auto build = [all](Picker& pick) {
    return all->value_at(pick.pick({.max = all->last_pick(), .spread = all.get()}));
  };
  return {Arbitrary<T>(build, static_cast<double>(all->last_pick()) + 1),
          [all, min, max](T value, Unpicker& out) {
            if (!all->holds(value)) require_in_range(value, min, max, out);
            // What is left is a zero of the other sign than the range ends in.
            out.put(all->pick_of(all->holds(value) ? value : -value));
          }};
}

}  // namespace
}  // namespace detail::picks

Domain<std::int64_t> safe_integers() {
  constexpr std::int64_t kMost = (std::int64_t{1} << 53) - 1;
  return integers(-kMost, kMost);
}

Domain<bool> booleans(double probability) {
  if (!(probability >= 0 && probability <= 1))
    detail::picks::refuse_definition("a probability must be from 0 to 1");
  const detail::picks::WeightedChoice choice({1 - probability, probability});
  return {Arbitrary<bool>([choice](Picker& pick) { return choice(pick) == 1; },
                          probability == 0 || probability == 1 ? 1 : 2),
          [choice](bool value, Unpicker& out) { choice.put(value ? 1 : 0, out); }};
}

template <IsFloat T>
Domain<T> floats(T min, T max) {
  if (!std::isfinite(min) || !std::isfinite(max))
    detail::picks::refuse_definition("the ends of a range must be finite");
  return detail::picks::floats_between(min, max);
}

template <IsFloat T>
Domain<T> floats() {
  constexpr T kInfinity = std::numeric_limits<T>::infinity();
  return detail::picks::floats_between(-kInfinity, kInfinity);
}

template Domain<float> floats(float, float);
template Domain<double> floats(double, double);
template Domain<float> floats();
template Domain<double> floats();

}  // namespace tway
