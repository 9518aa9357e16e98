// What `Trial::sometimes` and `Trial::odds` have seen, to be judged when a check has passed.
#pragma once

#include <optional>

#include "tway/property.hpp"

namespace tway::detail::picks {

class Observations {
 public:
  struct Odds {
    double probability = 0;
    Tally all{};
    Tally random{};  ///< defaults and covering cases are no fair sample
  };

  /// The first assertion that does not hold, with all the counts as its notes.
  [[nodiscard]] std::optional<Failure> judged(bool exhausted) const;

  bool case_is_random = false;
  std::map<std::string, Tally, std::less<>> sometimes;
  std::map<std::string, Odds, std::less<>> odds;
};

}  // namespace tway::detail::picks
