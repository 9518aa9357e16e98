// A factory as its user wrote it. Nodes never change, so trees share them freely.
#pragma once

#include <cstdint>
#include <limits>

#include "tway/factory/erased.hpp"

namespace tway::detail::factory {

inline constexpr int kUnlimited = std::numeric_limits<int>::max();

/// Throws `Error` if factories lie so deep within each other that walking them is not safe.
void check_nesting(int nesting);

struct Node {
  enum class Kind : std::uint8_t {
    kVariable,
    kSingleton,
    kOrders,
    kSynthesis,
    kInterleaving,
    kDeferral
  };
  struct TaggedFilter {
    TagMatcher matches;
    TagFilter accepts;
  };

  Kind kind = Kind::kInterleaving;
  int nesting = 0;

  int level_count = 0;
  std::shared_ptr<const Levels> levels{};
  std::size_t ordered_items = 0;  ///< for kOrders, which has no `levels`
  std::vector<NodePtr> children{};
  Synthesize make{};
  std::function<NodePtr()> open{};

  bool is_modified = false;  ///< by any of the following
  std::string name{};
  int cap = kUnlimited;
  int budget = kUnlimited;
  bool zero_cost = false;
  bool auto_filter = false;
  std::shared_ptr<const AnyValue> tag{};
  std::vector<Filter> filters{};
  std::vector<TaggedFilter> tagged_filters{};

  [[nodiscard]] bool is_leaf() const { return kind <= Kind::kOrders; }
  [[nodiscard]] AnyValue level(int index) const;
  [[nodiscard]] std::string show_level(int index) const;
};

}  // namespace tway::detail::factory
