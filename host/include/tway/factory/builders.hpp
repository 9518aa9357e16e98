// The functions that make factories: leaves, syntheses, interleavings, deferrals and permutations.
#pragma once

#include <initializer_list>
#include <tuple>
#include <utility>
#include <vector>

#include "tway/factory/factory.hpp"
#include "tway/factory/permutation.hpp"
#include "tway/testing/show.hpp"

namespace tway {
namespace detail::factory {

template <class T, class Range>
Levels levels_of(Range&& range) {
  static_assert(std::is_copy_constructible_v<T>,
                "tway: levels are copied; make a move-only value with map or combine");
  Levels levels{.values = {},
                .copy = [](const AnyValue& level) { return AnyValue(level.as<T>()); },
                .show = [](const AnyValue& level) { return tway::show(level.as<T>()); }};
  for (auto&& level : range) levels.values.emplace_back(T(level));
  return levels;
}

template <class T>
std::vector<NodePtr> nodes_of(const std::vector<Factory<T>>& factories) {
  std::vector<NodePtr> nodes;
  for (const Factory<T>& factory : factories) nodes.push_back(factory.node());
  return nodes;
}

template <class T>
std::vector<T> list_of(std::vector<AnyValue>& parts) {
  std::vector<T> list;
  for (AnyValue& part : parts) list.push_back(std::move(part).as<T>());
  return list;
}

}  // namespace detail::factory

/// A variable with a level for each item of a range. With none, it has no cases.
template <class Range>
auto values_in(Range&& range) {
  using T = detail::factory::Stored<std::iter_value_t<decltype(std::begin(range))>>;
  return Factory<T>(variable(detail::factory::levels_of<T>(range)));
}

/// A variable. Equal values at different positions are different levels.
template <class T>
auto values(std::initializer_list<T> levels) {
  return tway::values_in(levels);
}
template <class First, class... Rest>
auto values(const First& first, const Rest&... rest) {
  using T = detail::factory::Stored<First>;
  if constexpr ((std::same_as<T, detail::factory::Stored<Rest>> && ...)) {
    return tway::values<T>({T(first), T(rest)...});
  } else {
    static_assert(sizeof(T) == 0, "tway: the levels of a variable must be of one type");
  }
}

/// A singleton: always this value.
template <class T>
auto just(const T& value) {
  using Level = detail::factory::Stored<T>;
  const std::initializer_list<Level> level{Level(value)};
  return Factory<Level>(singleton(detail::factory::levels_of<Level>(level)));
}

/// A synthesis: `make` applied to one case of each child.
template <class F, class T, class... Ts>
  requires(!IsFactory<F>)
auto combine(F make, const Factory<T>& first, const Factory<Ts>&... rest) {
  return detail::factory::typed<T, Ts...>(std::move(make), [&](auto erased) {
    return detail::factory::synthesis({first.node(), rest.node()...}, std::move(erased));
  });
}

/// A synthesis of tuples.
template <class T, class... Ts>
Factory<std::tuple<T, Ts...>> combine(const Factory<T>& first, const Factory<Ts>&... rest) {
  return tway::combine(
      [](T head, Ts... tail) { return std::tuple<T, Ts...>(std::move(head), std::move(tail)...); },
      first, rest...);
}

/// A synthesis of lists. With no children it has no cases, or is an `Error` if untyped.
template <class T>
Factory<std::vector<T>> combine(const std::vector<Factory<T>>& children) {
  return Factory<std::vector<T>>(detail::factory::synthesis(
      detail::factory::nodes_of(children),
      [](std::vector<AnyValue>& parts) { return AnyValue(detail::factory::list_of<T>(parts)); },
      std::same_as<T, AnyValue>));
}
template <class F, class T>
auto combine(F make, const std::vector<Factory<T>>& children) {
  return tway::combine(children).map(std::move(make));
}

/// A synthesis that passes the children's cases to a constructor, or to an aggregate's fields.
template <class T, class... Ts>
auto make(const Factory<Ts>&... children) {
  if constexpr (std::is_aggregate_v<T> && requires { T{std::declval<Ts>()...}; }) {
    return tway::combine([](Ts... parts) { return T{std::move(parts)...}; }, children...);
  } else if constexpr (std::is_constructible_v<T, Ts...>) {
    return tway::combine([](Ts... parts) { return T(std::move(parts)...); }, children...);
  } else {
    static_assert(sizeof(T) == 0, "tway: the type cannot be made of the values of these factories");
  }
}

/// An interleaving: a case of exactly one of the alternatives. Throws `Error` if there are none.
template <class T>
Factory<T> one_of(const std::vector<Factory<T>>& alternatives) {
  return Factory<T>(detail::factory::interleaving(detail::factory::nodes_of(alternatives)));
}
/// The alternatives are of one type, unless one of them is untyped, which the result then is.
template <class T, class... Ts>
auto one_of(const Factory<T>& first, const Factory<Ts>&... rest) {
  constexpr bool kUntyped = (std::same_as<T, AnyValue> || ... || std::same_as<Ts, AnyValue>);
  static_assert(kUntyped || (std::same_as<T, Ts> && ...),
                "tway: alternatives must be of one type, or one of them an AnyFactory");
  return Factory<std::conditional_t<kUntyped, AnyValue, T>>(
      detail::factory::interleaving({first.node(), rest.node()...}));
}

/// The cases of the factory that `open` returns, as far as `Factory::deferral_budget` allows.
template <class F>
  requires IsFactory<std::invoke_result_t<const F&>>
auto defer(F open) {
  return detail::factory::Made<F>(
      detail::factory::deferral([open = std::move(open)] { return open().node(); }));
}

/// The children's cases in child order, with each of their n! orders at zero cost.
template <class T>
Factory<std::pair<std::vector<T>, Permutation>> with_permutations(
    const std::vector<Factory<T>>& children) {
  using Pair = std::pair<std::vector<T>, Permutation>;
  std::vector<detail::factory::NodePtr> nodes = detail::factory::nodes_of(children);
  nodes.push_back(detail::factory::orders(children.size()));
  return Factory<Pair>(
      detail::factory::synthesis(std::move(nodes), [](std::vector<AnyValue>& parts) {
        const Permutation order = parts.back().as<Permutation>();
        parts.pop_back();
        return AnyValue(Pair(detail::factory::list_of<T>(parts), order));
      }));
}

/// The same, with the order already applied.
template <class T>
Factory<std::vector<T>> permutations(const std::vector<Factory<T>>& children) {
  return tway::with_permutations(children).map([](std::pair<std::vector<T>, Permutation> pair) {
    return pair.second(std::move(pair.first));
  });
}

}  // namespace tway
