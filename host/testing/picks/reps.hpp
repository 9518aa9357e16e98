// The variable TWAY_REPS, which makes every check and simulation quicker or deeper.
#pragma once

#include <cstdint>

namespace tway::detail::picks {

/// 0.05 for "5%", 5 for "5x", 0 for "0" and 1 if it is not set. Throws `Error` for any other form.
double reps_scale();

/// A count above 0 stays above 0. Throws `Error` if it is negative.
std::uint64_t scaled_reps(std::int64_t reps);

}  // namespace tway::detail::picks
