// Builds single cases of a factory from a sequence of choices, with no covering array. This is what
// lets any factory serve as a source of random values.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>

#include "tway/factory/factory.hpp"

namespace tway {

/// Given n, which is 2 or more, returns a number below it. 0 stands for the first level, the first
/// alternative and the fewest deferrals.
using ChooseOne = std::function<std::size_t(std::size_t)>;

namespace detail::factory {

std::function<std::optional<AnyValue>(const ChooseOne&)> drawer_of(const NodePtr& node);

}  // namespace detail::factory

/// Make it once, since it unfolds the tree; it can then be copied, and called from any thread.
template <class T>
class Drawer {
 public:
  /// Throws `Error` if the factory is empty.
  explicit Drawer(const Factory<T>& factory) : draw_(drawer_of(factory.node())) {}

  /// Nothing if a filter or an auto filter rejects the case. What else building throws gets
  /// through.
  std::optional<T> operator()(const ChooseOne& choose) const {
    std::optional<AnyValue> value = draw_(choose);
    if (!value) return std::nullopt;
    return std::move(*value).template as<T>();
  }

 private:
  std::function<std::optional<AnyValue>(const ChooseOne&)> draw_;
};

}  // namespace tway
