// Every kernel body, written once. A back end includes this inside its own namespace, below
// tway::kernels, so that the code is compiled for its instruction set. There is no include guard.
//
// It first defines TWAY_KERNEL, TWAY_HOT and TWAY_LAMBDA (both always inlined) and TWAY_UNROLL,
// and later passes a team to `run_program`.
// On a device every thread of the team runs the program; on the CPU one does.
//
// A team has these steps. Each waits for the whole team before and after, so that between steps all
// threads read the same state and take the same branches.
//   once(f)                  one thread calls f()
//   each(n, f)               f(i) for each i below n, too light to share among CPU threads
//   spread(n, cost, f)       the same, but worth sharing
//   workers(n, cost, max, f) up to `max` workers call f(worker), and draw the n tasks from it
// `add` sums within `each` or into a worker's shard; `claim` is always atomic.
//
// A worker is a CPU thread with its vectors, or a warp. It has the operations of kernels/lane.hpp.
// Within a long task it calls `pulse` now and then, where the CPU may end the run.

// clang-format off
#include "kernels/body/filter.inl"
#include "kernels/body/items.inl"
#include "kernels/body/scan.inl"
#include "kernels/body/collect.inl"
#include "kernels/body/score.inl"
#include "kernels/body/edit.inl"
#include "kernels/body/weights.inl"
#include "kernels/body/moves.inl"
#include "kernels/body/rewrite.inl"
#include "kernels/body/step.inl"
// clang-format on
