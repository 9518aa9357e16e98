// Runs independent searches, side by side if there are threads. Each lane has a fixed share of the
// work, so the threads change nothing but the time.
#pragma once

#include <functional>

#include "construct/budget.hpp"

namespace tway::construct {

/// More lanes would make each search shorter.
inline constexpr int kLanes = 2;

/// Calls `run(lane, its budget)` for each lane. Only the calling thread touches `budget`.
void run_lanes(const std::function<void(int, Budget&)>& run, int threads, Budget& budget);

}  // namespace tway::construct
