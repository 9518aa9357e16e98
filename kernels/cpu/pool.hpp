// The CPU's threads, and the table of kernels for one instruction set.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <span>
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

  struct alignas(128) Counter {
    std::atomic<int> taken;
    std::atomic<bool> abandoned;  ///< in the first, for all
  };
  /// One for each worker, set to 0.
  std::span<Counter> counters(int workers) {
    const std::span<Counter> used = std::span(counters_).first(workers);
    for (Counter& counter : used) counter.taken.store(0, std::memory_order_relaxed);
    used.front().abandoned.store(false, std::memory_order_relaxed);
    return used;
  }

  void poll() const {
    if (poll_) poll_();
  }

 private:
  class Helpers;
  int threads_;
  std::vector<Counter> counters_;
  Cost cost_so_far_ = 0;
  const std::function<void()>& poll_;
  std::unique_ptr<Helpers> helpers_;
};

/// Hands out task numbers to the workers of one run. Each has every nth task, and then helps the
/// others: one shared counter would cross between cores for every task, at up to 400 ns a time.
/// Worker 0 also polls, about every millisecond.
class TaskQueue {
 public:
  TaskQueue(Pool& pool, int tasks, int workers, Cost cost)
      : pool_(pool),
        counters_(pool.counters(workers)),
        tasks_(tasks),
        poll_every_(tasks * Cost{1'000'000} / (cost + 1) + 1) {}

  /// What one worker knows of the queue.
  struct Place {
    int worker;
    int owners_done = 0;
    Cost unpolled = 0;
    unsigned pulses = 0;
  };

  /// Ends the tasks of the other workers, once a poll has thrown.
  struct Abandoned : std::exception {};

  /// For within a task, which can take far longer than its cost says.
  void pulse(Place& place) const {
    constexpr unsigned kPulsesPerPoll = 1024;
    if (++place.pulses % kPulsesPerPoll != 0) return;
    if (place.worker == 0) poll(place);
    if (counters_.front().abandoned) throw Abandoned();
  }

  bool next(Place& place, int& task) const {
    const auto workers = static_cast<int>(counters_.size());
    for (; place.owners_done < workers; ++place.owners_done) {
      const int owner = (place.worker + place.owners_done) % workers;
      task = owner + workers * counters_[owner].taken.fetch_add(1, std::memory_order_relaxed);
      if (task >= tasks_) continue;
      if (place.worker == 0 && place.unpolled++ == poll_every_) poll(place);
      return true;
    }
    return false;
  }

 private:
  void poll(Place& place) const {
    place.unpolled = 0;
    try {
      pool_.poll();
    } catch (...) {
      for (Pool::Counter& counter : counters_)
        counter.taken = tasks_ / static_cast<int>(counters_.size()) + 1;
      counters_.front().abandoned = true;
      throw;
    }
  }

  const Pool& pool_;
  std::span<Pool::Counter> counters_;
  int tasks_;
  Cost poll_every_;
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
