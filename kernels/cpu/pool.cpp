#include "kernels/cpu/pool.hpp"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include <hwy/cache_control.h>

namespace tway::kernels {
namespace {

// Handing work to another core and reading its results takes a few microseconds.
constexpr Cost kCostPerWorker = 6'000;
// Starting and ending TBB's threads takes about a millisecond, which a small job never wins back.
constexpr Cost kCostBeforeThreads = 2'000'000;
constexpr std::chrono::microseconds kLinger(200);

int usable_threads(int wanted) {
  if (wanted == 1) return 1;
  const int cores = tbb::this_task_arena::max_concurrency();
  return wanted == 0 ? cores : std::min(wanted, cores);
}

}  // namespace

/// Runs often come microseconds apart, which is about what TBB takes to start a task. So a helper
/// is one TBB task that serves run after run, and ends when none has come for a while. No run waits
/// for a helper to turn up: the caller does what nobody has taken.
class Pool::Helpers {
 public:
  explicit Helpers(int threads) : arena_(threads) {}
  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;

  ~Helpers() {
    closing_ = true;
    arena_.execute([&] { group_.wait(); });
  }

  void run(int workers, const std::function<void(int)>& work) {
    work_ = &work;
    unfinished_ = workers;
    unclaimed_ = workers - 1;
    for (int awake = awake_; awake < workers - 1; ++awake) {
      ++awake_;
      arena_.enqueue(group_.defer([this] { serve(); }));
    }
    perform(0);
    while (take_one()) {
    }
    for (int spins = 0; unfinished_ != 0; ++spins) {
      spins < 1000 ? hwy::Pause() : std::this_thread::yield();
    }
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void serve() {
    using Clock = std::chrono::steady_clock;
    for (auto idle_since = Clock::now(); !closing_ && Clock::now() - idle_since < kLinger;) {
      if (take_one()) idle_since = Clock::now();
    }
    --awake_;
  }

  bool take_one() {
    for (int worker = unclaimed_; worker > 0;) {
      if (!unclaimed_.compare_exchange_weak(worker, worker - 1)) continue;
      perform(worker);
      return true;
    }
    return false;
  }

  void perform(int worker) {
    try {
      (*work_)(worker);
    } catch (...) {
      const std::scoped_lock lock(failure_mutex_);
      failure_ = std::current_exception();
    }
    --unfinished_;
  }

  tbb::task_arena arena_;
  tbb::task_group group_;
  const std::function<void(int)>* work_ = nullptr;
  std::atomic<int> unclaimed_ = 0, unfinished_ = 0, awake_ = 0;
  std::atomic<bool> closing_ = false;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

Pool::Pool(int threads, const std::function<void()>& poll)
    : threads_(usable_threads(threads)), counters_(threads_), poll_(poll) {}

Pool::~Pool() = default;

int Pool::workers_for(Cost cost) const {
  return static_cast<int>(std::clamp<Cost>(cost / kCostPerWorker, 1, threads_));
}

void Pool::run(int workers, Cost cost, const std::function<void(int)>& work) {
  cost_so_far_ = std::min(cost_so_far_ + cost, kCostBeforeThreads);
  if (cost_so_far_ < kCostBeforeThreads) {
    for (int worker = 0; worker < workers; ++worker) work(worker);
    return;
  }
  if (!helpers_) helpers_ = std::make_unique<Helpers>(threads_);
  helpers_->run(workers, work);
}

}  // namespace tway::kernels
