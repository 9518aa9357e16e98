#include "kernels/cpu/pool.hpp"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>

namespace tway::kernels {
namespace {

// Waking a second thread and waiting for it takes a few microseconds.
constexpr Cost kCostPerWorker = 10'000;

}  // namespace

struct Pool::Arena {
  explicit Arena(int threads) : arena(threads) {}
  tbb::task_arena arena;
};

Pool::Pool(int threads, const std::function<void()>& poll) : threads_(threads), poll_(poll) {
  if (threads == 1) return;
  const int cores = tbb::this_task_arena::max_concurrency();
  threads_ = threads == 0 ? cores : std::min(threads, cores);
}

Pool::~Pool() = default;

int Pool::workers_for(Cost cost) const {
  return static_cast<int>(std::clamp<Cost>(cost / kCostPerWorker, 1, threads_));
}

void Pool::run(int workers, const std::function<void(int)>& work) {
  if (!arena_) arena_ = std::make_unique<Arena>(threads_);
  arena_->arena.execute([&] {
    tbb::task_group group;
    for (int worker = 1; worker < workers; ++worker) group.run([&work, worker] { work(worker); });
    group.run_and_wait([&] { work(0); });
  });
}

}  // namespace tway::kernels
