// A factory is an immutable description of a set of test cases. Every modifier returns a new one,
// and a factory used twice in a tree counts as two independent copies.
#pragma once

#include <concepts>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "tway/factory/erased.hpp"

namespace tway {

template <class T>
class Factory;

/// Every factory converts to this, and has the same cases.
using AnyFactory = Factory<AnyValue>;

namespace detail::factory {

template <class T>
inline constexpr bool kIsFactory = false;
template <class T>
inline constexpr bool kIsFactory<Factory<T>> = true;

/// How a level or a tag is kept: string literals become strings.
template <class T>
using Stored = std::conditional_t<std::same_as<std::decay_t<const T>, const char*>, std::string,
                                  std::decay_t<T>>;

template <class F, class... Ts>
using Made = std::remove_cvref_t<std::invoke_result_t<const F&, Ts...>>;

template <class... Ts, class F, std::size_t... Is>
Synthesize unpacking(F make, std::index_sequence<Is...> /*positions*/) {
  return [make = std::move(make)](std::vector<AnyValue>& parts) {
    return AnyValue(std::invoke(make, std::move(parts[Is]).template as<Ts>()...));
  };
}

/// Checks `make` against the children's types, in one short message, and hands it to `join`.
template <class... Ts, class F, class Join>
auto typed(F make, const Join& join) {
  if constexpr (!std::is_invocable_v<const F&, Ts...>) {
    static_assert(sizeof(F) == 0, "tway: the function cannot take the values of these factories");
  } else if constexpr (std::is_void_v<Made<F, Ts...>>) {
    static_assert(sizeof(F) == 0, "tway: the function must return the value that it makes");
  } else {
    return Factory<Made<F, Ts...>>(
        join(unpacking<Ts...>(std::move(make), std::index_sequence_for<Ts...>())));
  }
}

inline constexpr auto kCall = []<class F, class X>(F&& function,
                                                   X&& argument) -> std::invoke_result_t<F, X> {
  return std::forward<F>(function)(std::forward<X>(argument));
};

}  // namespace detail::factory

template <class T>
concept IsFactory = detail::factory::kIsFactory<std::remove_cvref_t<T>>;

template <class T>
class Factory {
 public:
  using value_type = T;

  explicit Factory(detail::factory::NodePtr node) : node_(std::move(node)) {}
  template <class Other>
    requires std::same_as<T, AnyValue>
  Factory(const Factory<Other>& typed) : node_(typed.node()) {}

  /// Gives an untyped factory a type. A wrong one is an `Error` when a case is built.
  template <class Other>
    requires std::same_as<T, AnyValue>
  [[nodiscard]] Factory<Other> as() const {
    return Factory<Other>(node_);
  }

  /// What reports call it. Filters can also find a variable by its name.
  [[nodiscard]] Factory named(std::string name) const {
    return Factory(with_name(node_, std::move(name)));
  }

  /// The same cases, each passed through `convert`.
  template <class F>
  [[nodiscard]] auto map(F convert) const {
    return detail::factory::typed<T>(std::move(convert),
                                     [&](auto make) { return mapped(node_, std::move(make)); });
  }

  /// Applicative synthesis: each case is a function of this factory, called with a case of the
  /// other.
  template <class X>
  [[nodiscard]] auto apply(const Factory<X>& argument) const {
    return detail::factory::typed<T, X>(detail::factory::kCall, [&](auto call) {
      return detail::factory::synthesis({node_, argument.node()}, std::move(call));
    });
  }

  /// Curried synthesis: `combine(f, a).with(b).with(c)` is one flat synthesis of f(a)(b)(c).
  template <class X>
  [[nodiscard]] auto with(const Factory<X>& argument) const {
    return detail::factory::typed<T, X>(detail::factory::kCall, [&](auto call) {
      return extended(node_, argument.node(), std::move(call));
    });
  }

  /// At most so many of its leaves are covered together. Replaces an earlier cap on this factory.
  [[nodiscard]] Factory capped(int strength) const { return Factory(with_cap(node_, strength)); }

  /// Its combinations meet all those of its siblings in a synthesis, and use up no strength.
  [[nodiscard]] Factory zero_cost() const { return Factory(with_zero_cost(node_)); }

  /// How many deferrals may be opened along a path from the root. It is 0 unless set on the root,
  /// and an inner budget can only lower it.
  [[nodiscard]] Factory deferral_budget(int deferrals) const {
    return Factory(with_budget(node_, deferrals));
  }

  /// Keeps the cases that `accepts` agrees to. It is given partial assignments, must be pure and
  /// accept the empty one, and must reject every extension of one that it rejects.
  [[nodiscard]] Factory filter(std::function<bool(const Assignment&)> accepts) const {
    return Factory(with_filter(node_, std::move(accepts)));
  }

  /// For `filter_tagged`. Replaces an earlier tag on this factory.
  template <class Tag>
  [[nodiscard]] Factory tagged(Tag tag) const {
    return Factory(with_tag(node_, AnyValue(detail::factory::Stored<Tag>(std::move(tag)))));
  }

  /// A filter that gets one entry for each factory, at or below this one, whose tag is a `Tag`
  /// that `matches`, in post-order. With `AnyValue` for `Tag`, tags of every type are offered.
  template <class Tag>
  [[nodiscard]] Factory filter_tagged(
      std::function<bool(const Tag&)> matches,
      std::function<bool(const std::vector<Tagged<Tag>>&)> accepts) const {
    return Factory(with_tag_filter(
        node_,
        [matches = std::move(matches)](const AnyValue& tag) {
          return tag.is<Tag>() && matches(tag.as<Tag>());
        },
        [accepts = std::move(accepts)](const std::vector<Tagged<AnyValue>>& untyped) {
          std::vector<Tagged<Tag>> entries;
          for (const auto& entry : untyped) entries.push_back({entry.tag.as<Tag>(), entry.levels});
          return accepts(entries);
        }));
  }
  template <class Tag>
  [[nodiscard]] Factory filter_tagged(
      std::function<bool(const std::vector<Tagged<Tag>>&)> accepts) const {
    return filter_tagged<Tag>([](const Tag&) { return true; }, std::move(accepts));
  }

  /// Leaves out the cases in which building this factory's value throws.
  [[nodiscard]] Factory auto_filter() const { return Factory(with_auto_filter(node_)); }

  /// The most leaves that one case has, within caps. A higher strength adds no cases.
  [[nodiscard]] int max_strength() const { return max_strength_of(node_); }

  [[nodiscard]] const detail::factory::NodePtr& node() const { return node_; }

 private:
  detail::factory::NodePtr node_;
};

}  // namespace tway
