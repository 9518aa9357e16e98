// Finds which choices of a failing case make it fail: a set is a cause if no variation that keeps
// it passes. Few variations are tried in full and many by sampling, so a cause is likely, not
// proven. Choices are let go in halves, then quarters and so on, as in Zeller's delta debugging.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "factory/variations.hpp"

namespace tway::detail::factory {

class CauseSearch {
 public:
  /// Only choices at or below `part` vary. `passed` are variations known to pass, and may grow
  /// during the search. `passes` must return true if it is out of budget.
  CauseSearch(const Wave& wave, int part, const Choices& failing,
              const std::vector<Choices>& passed, Finder passes);

  /// A cause from which nothing can be left out.
  std::vector<Pick> minimal();
  /// A case can have several causes. This looks for the smallest, as long as `may_go_on`.
  std::vector<Pick> smallest(std::vector<Pick> known, const std::function<bool()>& may_go_on);

 private:
  bool is_cause(std::span<const Pick> picks);
  /// With the alternatives that lead to them, in pre-order.
  [[nodiscard]] std::vector<Pick> with_implied(std::span<const Pick> picks) const;
  [[nodiscard]] std::vector<Pick> without_implied(std::span<const Pick> picks) const;

  const Wave& wave_;
  int part_;
  const std::vector<Choices>& passed_;
  Finder passes_;
  std::vector<Pick> all_;
  int runs_ = 32;  ///< for each set that is tried; more if a variable has more levels
  kernels::Random random_{1};
};

}  // namespace tway::detail::factory
