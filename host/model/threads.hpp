#pragma once

#include <sys/resource.h>

#include <algorithm>

namespace tway {

/// `wanted`, where 0 is all cores, or fewer under a limit on the address space. A thread reserves
/// much of that for its stack and its heap, and TBB can end the process if one fails to start.
inline int threads_that_fit(int wanted) {
  constexpr rlim_t kBytesPerThread = rlim_t{256} << 20, kMostThreads = 1 << 16;
  rlimit limit{};
  if (wanted < 0 || ::getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
    return wanted;
  const auto fit =
      static_cast<int>(std::clamp<rlim_t>(limit.rlim_cur / kBytesPerThread, 1, kMostThreads));
  return wanted == 0 ? fit : std::min(wanted, fit);
}

}  // namespace tway
