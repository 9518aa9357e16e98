// What a filter sees: the levels given so far to the variables of its factory.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "tway/factory/any_value.hpp"

namespace tway {

/// Leaves are numbered from 0, left to right, within the factory. Singletons use up a number but
/// never appear, and neither do the leaves of alternatives that are not taken.
class Assignment {
 public:
  struct Level {
    int leaf;
    std::string_view name;  ///< the variable's own, if it has one
    int index;              ///< among the variable's levels
    const AnyValue* value;
  };

  Assignment() = default;
  explicit Assignment(std::vector<Level> levels) : levels_(std::move(levels)) {}

  /// Null if the leaf has no level yet.
  [[nodiscard]] const Level* find(int leaf) const;
  /// The first variable of this name that has a level, or null.
  [[nodiscard]] const Level* find(std::string_view name) const;

  /// The value of a leaf, by number or name; null if it has none yet. Throws `Error` if it is not
  /// a `T`.
  template <class T>
  [[nodiscard]] const T* get(const auto& leaf) const {
    const Level* const level = find(leaf);
    return level == nullptr ? nullptr : &level->value->as<T>();
  }

  /// In the order of the leaves.
  [[nodiscard]] auto begin() const { return levels_.begin(); }
  [[nodiscard]] auto end() const { return levels_.end(); }
  [[nodiscard]] std::size_t size() const { return levels_.size(); }
  [[nodiscard]] bool empty() const { return levels_.empty(); }

 private:
  std::vector<Level> levels_;
};

/// A tagged factory's part of an assignment, numbered within that factory.
template <class Tag>
struct Tagged {
  const Tag& tag;
  Assignment levels;
};

}  // namespace tway
