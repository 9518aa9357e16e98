// The CPU's threads, and the table of kernels for one instruction set.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kernels/cpu/sums.hpp"
#include "kernels/programs.hpp"
#include "kernels/search_state.hpp"

namespace tway::kernels {

class Pool {
 public:
  /// `threads` is 0 for all cores. `poll` must outlive the pool, and may be empty.
  Pool(int threads, const std::function<void()>& poll);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  [[nodiscard]] int workers_for(Cost cost) const;

  /// Calls `work(0)` on this thread and `work(1)` … `work(workers - 1)` on any.
  void run(int workers, Cost cost, const std::function<void(int)>& work);

  void poll() const {
    if (poll_) poll_();
  }

 private:
  class Helpers;
  int threads_;
  Cost cost_so_far_ = 0;
  const std::function<void()>& poll_;
  std::unique_ptr<Helpers> helpers_;
};

/// Hands out task numbers to the workers of one run. Worker 0 also polls, about every millisecond.
class alignas(64) TaskQueue {
 public:
  TaskQueue(const Pool& pool, int tasks, Cost cost)
      : pool_(pool), tasks_(tasks), poll_every_(tasks * Cost{1'000'000} / (cost + 1) + 1) {}

  bool next(int worker, int& task) {
    task = next_.fetch_add(1, std::memory_order_relaxed);
    if (task >= tasks_) return false;
    if (worker == 0 && static_cast<Cost>(task - polled_at_) >= poll_every_) poll(task);
    return true;
  }

 private:
  void poll(int task) {
    polled_at_ = task;
    try {
      pool_.poll();
    } catch (...) {
      next_ = tasks_;
      throw;
    }
  }

  const Pool& pool_;
  int tasks_;
  Cost poll_every_;
  int polled_at_ = 0;
  std::atomic<int> next_ = 0;
};

struct CpuKernels {
  const char* name;
  void (*collect)(Pool&, const Collect&);
  void (*sweep)(Pool&, const Sweep&);
  void (*tally)(Pool&, const Tally&);
  void (*score)(Pool&, const Score&);
  void (*widen)(Pool&, const Widen&);
  void (*search)(Pool&, const Search&);
};

CpuKernels scalar_kernels();
/// Those that this processor can run, fastest first.
std::vector<CpuKernels> simd_kernels();

}  // namespace tway::kernels
