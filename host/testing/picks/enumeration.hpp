// Every sequence of picks once, in order of their sum, so that infinite sets are no obstacle.
// The sequences form a tree: a parent is its child with the last pick above 0 lowered by one.
#pragma once

#include <cstdint>
#include <vector>

#include "testing/picks/source.hpp"

namespace tway::detail::picks {

class Enumeration {
 public:
  enum class Step : std::uint8_t { kBuilt, kRejected, kEnd };

  Step next(const Builder& build, Picker& picker);

  /// Whether `kEnd` means that there are no more, and not that there were too many to queue.
  [[nodiscard]] bool is_whole() const { return is_whole_; }

 private:
  /// Its parent's picks, with one more at `position`.
  struct Node {
    std::uint32_t parent = 0;  ///< the nearest ancestor that raised an earlier position
    std::uint32_t position = 0;
    std::uint32_t pick = 0;
  };

  std::vector<Node> queue_{Node{}};
  std::uint32_t next_ = 0;
  bool is_whole_ = true;
  ScriptSource source_;
};

}  // namespace tway::detail::picks
