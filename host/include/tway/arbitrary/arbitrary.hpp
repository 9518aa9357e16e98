// An arbitrary is an immutable function from picks to a value. Copies are cheap, and can be used
// from any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "tway/arbitrary/picker.hpp"
#include "tway/factory/drawer.hpp"
#include "tway/testing/show.hpp"

namespace tway {

template <class T>
class Arbitrary;

namespace detail::picks {

inline constexpr double kUnknownSize = std::numeric_limits<double>::infinity();

template <class F, class... Ts>
using Made = std::remove_cvref_t<std::invoke_result_t<const F&, Ts...>>;

/// Throws `Error` unless it is finite and not negative.
double checked_weight(double weight);

/// Puts a value in the place of its own named parts, from `first_part` on, unless it is just "?".
void note_value(std::vector<Shown>& values, std::size_t first_part, Shown value);

/// The value that `run` has the arbitrary build last.
template <class T, class Run>
T built_by(const Arbitrary<T>& source, const Run& run) {
  std::optional<T> value;
  run([&](Picker& pick) { value.emplace(pick(source)); });
  return std::move(*value);
}

}  // namespace detail::picks

template <class T>
class Arbitrary {
 public:
  using value_type = T;

  /// `from` does the same, and tries the function out.
  explicit Arbitrary(std::function<T(Picker&)> build, double max_size = detail::picks::kUnknownSize)
      : build_(std::make_shared<std::function<T(Picker&)>>(std::move(build))),
        max_size_(max_size) {}

  /// Any factory is an arbitrary. Its filters hold; its caps and costs mean nothing here.
  Arbitrary(const Factory<T>& factory) : Arbitrary(drawn_from(factory)) {}

  /// The default: the value whose picks are all 0 or, if that is filtered out, the nearest to it.
  [[nodiscard]] T simplest() const {
    return detail::picks::built_by(*this, [](const detail::picks::Builder& build) {
      detail::picks::build_exactly(build, detail::picks::simplest_picks(build));
    });
  }

  [[nodiscard]] T sample(std::uint64_t seed) const {
    return detail::picks::built_by(*this, [&](const detail::picks::Builder& build) {
      detail::picks::build_at_random(build, seed);
    });
  }

  /// Throws `Error` if a pick is out of range, or there are too few or too many.
  [[nodiscard]] T replay(const Picks& picks) const {
    return detail::picks::built_by(*this, [&](const detail::picks::Builder& build) {
      detail::picks::build_exactly(build, picks);
    });
  }

  template <class F>
  [[nodiscard]] auto map(F convert) const {
    return Arbitrary<detail::picks::Made<F, T>>(
        [self = *this, convert = std::move(convert)](Picker& pick) {
          return std::invoke(convert, self.build(pick));
        },
        max_size_);
  }

  /// `next` makes an arbitrary or a factory of each value.
  template <class F>
  [[nodiscard]] auto chain(F next) const {
    return Arbitrary<typename detail::picks::Made<F, T>::value_type>(
        [self = *this, next = std::move(next)](Picker& pick) { return pick(next(pick(self))); });
  }

  /// Throws `Error` at once unless 2 of 50 random values pass, or 1 if there are fewer than 50.
  [[nodiscard]] Arbitrary filter(const std::function<bool(const T&)>& accepts) const {
    detail::picks::require_enough_accepted([&](Picker& pick) { return accepts(pick(*this)); });
    return unchecked_filter(accepts);
  }

  /// What reports call its value.
  [[nodiscard]] Arbitrary named(std::string name) const {
    return rebuilt([self = *this, name = std::move(name)](Picker& pick) {
      if (pick.named_values == nullptr) return self.build(pick);
      const std::size_t first_part = pick.named_values->size();
      T value = self.build(pick);
      detail::picks::note_value(*pick.named_values, first_part, {name, tway::show(value)});
      return value;
    });
  }

  /// How often `one_of` takes it, relative to the others. It is 1 unless set.
  [[nodiscard]] Arbitrary weighted(double weight) const {
    Arbitrary copy = *this;
    copy.weight_ = detail::picks::checked_weight(weight);
    return copy;
  }

  [[nodiscard]] double weight() const { return weight_; }
  /// It has no more values than this. Infinite if no bound is known.
  [[nodiscard]] double max_size() const { return max_size_; }

  /// Prefer `pick(arbitrary)`, which also marks the picks as belonging together.
  T build(Picker& pick) const { return (*build_)(pick); }

 private:
  template <class Other>
  friend class Arbitrary;

  [[nodiscard]] Arbitrary rebuilt(std::function<T(Picker&)> build) const {
    return Arbitrary(std::move(build), max_size_).weighted(weight_);
  }

  [[nodiscard]] Arbitrary unchecked_filter(const std::function<bool(const T&)>& accepts) const {
    return rebuilt([self = *this, accepts](Picker& pick) {
      std::optional<T> value = pick.first_accepted(self, accepts, detail::picks::kMaxRefusals);
      if (!value) pick.give_up();
      return std::move(*value);
    });
  }

  static Arbitrary drawn_from(const Factory<T>& factory) {
    const Arbitrary drawn =
        Arbitrary<std::optional<T>>([draw = Drawer<T>(factory)](Picker& pick) {
          return draw([&](std::size_t count) { return pick.below(count); });
        }).unchecked_filter([](const std::optional<T>& value) {
            return value.has_value();
          }).map([](std::optional<T> value) { return std::move(*value); });
    const std::string_view name = name_of(factory.node());
    return name.empty() ? drawn : drawn.named(std::string(name));
  }

  std::shared_ptr<const std::function<T(Picker&)>> build_;
  double max_size_;
  double weight_ = 1;
};

template <class T>
const Arbitrary<T>& arbitrary(const Arbitrary<T>& source) {
  return source;  // NOLINT(bugprone-return-const-ref-from-parameter): a copy would cost every pick
}

template <class T>
Arbitrary<T> arbitrary(const Factory<T>& factory) {
  return factory;
}

/// An arbitrary, a domain or a factory.
template <class G>
concept Generator = requires(const G& generator) { tway::arbitrary(generator); };

/// Values made by a function, whose later picks may depend on earlier ones. It must take all its
/// randomness from the picker. Throws `Error` at once if it can make nothing.
template <class F>
auto from(F build) {
  Arbitrary<detail::picks::Made<F, Picker&>> result(std::move(build));
  detail::picks::require_a_value([&](Picker& pick) { pick(result); });
  return result;
}

}  // namespace tway
