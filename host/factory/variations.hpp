// The ways to complete one part of a case, when some of its choices are held.
#pragma once

#include <functional>
#include <span>

#include "factory/wave.hpp"
#include "kernels/base.hpp"

namespace tway::detail::factory {

/// Returns true to end the search. It may be given a variation that a filter rejects.
using Finder = std::function<bool(const Choices&)>;

class Variations {
 public:
  /// The picks must be at or below the part, and fit together.
  Variations(const Wave& wave, int part, std::span<const Pick> held);

  /// Without regard to filters.
  [[nodiscard]] double count() const { return count_below(part_); }
  /// Both return whether `found` ended the search.
  [[nodiscard]] bool search_all(const Finder& found) const;
  /// Each open choice goes through all its values in turn, and steers clear of filters if it can.
  [[nodiscard]] bool search_some(int runs, kernels::Random& random, const Finder& found) const;

 private:
  [[nodiscard]] double count_below(int part) const;

  const Wave& wave_;
  int part_;
  Choices held_;
};

}  // namespace tway::detail::factory
