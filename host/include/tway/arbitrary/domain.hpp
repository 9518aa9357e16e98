// A domain is an arbitrary that also goes backwards, from a value to its picks. So it can check
// values that came from elsewhere.
#pragma once

#include <string>
#include <vector>

#include "tway/arbitrary/arbitrary.hpp"

namespace tway {

template <class T>
class Domain;

/// Collects the picks of a value, or says where in it there is something wrong.
class Unpicker {
 public:
  void put(std::uint64_t pick) { picks_.push_back(pick); }

  /// Adds the picks of a part of the value. The label, if any, goes into the path of an error.
  template <class T>
  void part(const Domain<T>& domain, const std::type_identity_t<T>& value, std::string label = {}) {
    enter(std::move(label));
    domain.unpick(value, *this);
    path_.pop_back();
  }

  /// Throws `Error`, with a message such as "a.1: not in range [0, 9]".
  [[noreturn]] void refuse(const std::string& reason) const;

  /// Runs `attempt`, and undoes it if it refuses.
  bool succeeds(const std::function<void()>& attempt);

  [[nodiscard]] const Picks& picks() const { return picks_; }

 private:
  void enter(std::string label);

  Picks picks_;
  std::vector<std::string> path_;
};

template <class T>
class Domain : public Arbitrary<T> {
 public:
  using Unpick = std::function<void(const T&, Unpicker&)>;

  /// `custom_domain` does the same, and tries the two out.
  Domain(Arbitrary<T> forwards, Unpick backwards)
      : Arbitrary<T>(std::move(forwards)),
        unpick_(std::make_shared<Unpick>(std::move(backwards))) {}

  /// Throws `Error` if the value is not in the domain.
  [[nodiscard]] Picks picks_of(const T& value) const {
    Unpicker out;
    unpick(value, out);
    return out.picks();
  }

  [[nodiscard]] bool matches(const T& value) const {
    Unpicker out;
    return out.succeeds([&] { unpick(value, out); });
  }

  /// A copy, built anew. Throws `Error`, with the path to the fault, if there can be none.
  // NOLINTNEXTLINE(modernize-use-nodiscard): it may be called for the error alone
  T parse(const T& value) const { return this->replay(picks_of(value)); }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): these keep the way back
  [[nodiscard]] Domain filter(const std::function<bool(const T&)>& accepts) const {
    return {Arbitrary<T>::filter(accepts), [self = *this, accepts](const T& value, Unpicker& out) {
              self.unpick(value, out);
              if (!accepts(value)) out.refuse("filtered out");
            }};
  }
  [[nodiscard]] Domain named(std::string name) const {
    return {Arbitrary<T>::named(std::move(name)), *unpick_};
  }
  [[nodiscard]] Domain weighted(double weight) const {
    return {Arbitrary<T>::weighted(weight), *unpick_};
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  /// `map` with its inverse. Throws `Error` at once unless the default comes back.
  template <class To, class Back>
  [[nodiscard]] auto convert(To to, Back back) const {
    return custom_domain(this->map(std::move(to)),
                         [self = *this, back = std::move(back)](const auto& value, Unpicker& out) {
                           self.unpick(back(value), out);
                         });
  }

  void unpick(const T& value, Unpicker& out) const { (*unpick_)(value, out); }

 private:
  std::shared_ptr<const Unpick> unpick_;
};

/// `backwards` puts the picks that `forwards` would take for a value, or refuses it. Throws `Error`
/// at once unless the default comes back to its own picks.
template <class T>
Domain<T> custom_domain(const Arbitrary<T>& forwards, typename Domain<T>::Unpick backwards) {
  Domain<T> domain(forwards, std::move(backwards));
  detail::picks::require_round_trip([&](Picker& pick) { return domain.picks_of(pick(domain)); });
  return domain;
}

template <class G>
concept IsDomain = std::same_as<G, Domain<typename G::value_type>>;

namespace detail::picks {

/// A domain if all the parts are, and otherwise `forwards`. Give a generic lambda for `backwards`,
/// which is then compiled only if it is needed.
template <class... Parts, class T, class Backwards>
auto domain_if_all(Arbitrary<T> forwards, [[maybe_unused]] Backwards&& backwards) {
  if constexpr ((IsDomain<Parts> && ...)) {
    return Domain<T>(std::move(forwards), std::forward<Backwards>(backwards));
  } else {
    return forwards;
  }
}

}  // namespace detail::picks
}  // namespace tway
