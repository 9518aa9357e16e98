// Makes a failing case simpler by editing its picks and building it again, so every result is a
// value of the arbitrary. Simpler means fewer picks, or as many with the first difference lower.
#pragma once

#include <cstdint>
#include <functional>

#include "tway/arbitrary/picker.hpp"

namespace tway::detail::picks {

bool is_simpler(const Picks& a, const Picks& b);

/// `fails` judges the value that `build` made last, and is called at most `max_tests` times.
Picks shrunk(const Builder& build, const std::function<bool()>& fails, const Picks& picks,
             std::uint64_t max_tests);

/// Looks for the lowest pick that `keeps` takes, below one that it took. True if there was any.
bool lower(std::uint64_t pick, const std::function<bool(std::uint64_t)>& keeps);

}  // namespace tway::detail::picks
