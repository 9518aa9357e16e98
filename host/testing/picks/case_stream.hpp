// The cases of one arbitrary, none of them twice: the default, then covering cases, then random
// ones. When chance keeps giving old cases, an enumeration finds the last new ones, or that there
// are none.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "testing/picks/covering.hpp"
#include "testing/picks/enumeration.hpp"

namespace tway::detail::picks {

class CaseStream {
 public:
  enum class Origin : std::uint8_t { kDefault, kCovering, kRandom, kEnumerated };

  struct Plan {
    std::uint64_t seed = 1;
    int strength = 0;
    std::uint64_t covering_cases = 0;
    std::size_t max_picks = kDefaultMaxPicks;
  };

  CaseStream(Builder build, const Plan& plan);
  CaseStream(const CaseStream&) = delete;
  CaseStream& operator=(const CaseStream&) = delete;

  /// Throws `Error` if the arbitrary has no value.
  void build_default();
  /// Builds a new case, unless none can be found.
  std::optional<Origin> build_next();

  [[nodiscard]] const Builder& builder() const { return build_; }
  [[nodiscard]] const Picks& picks() const { return picker_.picks(); }
  /// Whether it is known that every case has been built.
  [[nodiscard]] bool is_exhausted() const { return is_exhausted_; }
  [[nodiscard]] int strength_reached() const { return covering_.strength_reached(); }

 private:
  bool is_new();
  bool build_new_at_random();
  bool build_new_in_order();

  Builder build_;
  Random random_;
  RandomSource chance_{random_};
  Covering covering_;
  Enumeration enumeration_;
  Picker picker_;

  /// Hashes of the cases so far, by open addressing, with 0 for none. A clash only skips a case.
  std::vector<std::uint64_t> seen_;
  std::size_t seen_count_ = 0;
  bool is_exhausted_ = false;
};

}  // namespace tway::detail::picks
