#include "verify/crew.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <exception>

#include "model/threads.hpp"
#include "tway/error.hpp"

namespace tway::verifier {
namespace {

int crew_size(int threads) {
  if (threads < 0) {
    throw Error(Error::Kind::kBadInput,
                fmt::format("{} is not a number of threads: use 0 for all cores", threads));
  }
  if (threads == 1) return 1;
  const int cores = tbb::this_task_arena::max_concurrency();
  return threads == 0 ? cores : std::min(threads, cores);
}

}  // namespace

Crew::Crew(int threads, const std::atomic<bool>* cancel)
    : size_(crew_size(threads_that_fit(threads))), cancel_(cancel) {}

void Crew::run(const std::function<void(int)>& work) {
  if (size_ == 1) {
    work(0);
    return;
  }
  // Isolated, so that a caller's cancelled task group cannot skip work and pass for a full count.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  std::exception_ptr first_failure;
  const auto guarded_work = [&](int worker) {
    try {
      work(worker);
    } catch (...) {
      if (!failed_.exchange(true)) first_failure = std::current_exception();
    }
  };
  tbb::parallel_for(0, size_, guarded_work, tbb::simple_partitioner(), context);
  if (first_failure) std::rethrow_exception(first_failure);
}

void Crew::throw_interrupted() {
  throw Error(Error::Kind::kInterrupted, "the check was cancelled");
}

}  // namespace tway::verifier
