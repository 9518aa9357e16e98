// The CUDA kernels, behind ordinary functions. Each returns when the device has finished.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/search_state.hpp"

namespace tway::kernels::cuda {

inline constexpr int kWarp = 32;
inline constexpr int kBlockWarps = 8;

/// Runs a program with up to `blocks` blocks as one team, or as many as the device holds at once.
template <class Program>
void launch(const Program& program, int blocks);

/// One block for each search. `searches` is in device memory.
void launch_batch(const Search* searches, int count);

/// `Executor::sorted`.
std::vector<Literal> sorted(const Literal* tuples, std::size_t count, int width);

}  // namespace tway::kernels::cuda
