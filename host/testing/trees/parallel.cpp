#include <algorithm>
#include <atomic>

#include "testing/trees/crew.hpp"
#include "tway/error.hpp"
#include "tway/test_tree/run.hpp"

namespace tway {
namespace detail::trees {

Crew::Crew(int threads)
    : limit_(threads == 0 ? std::max(1U, std::thread::hardware_concurrency()) : threads) {
  if (threads < 0) throw Error(Error::Kind::kBadInput, "the number of threads is negative");
}

void Crew::add(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  if (threads_.size() < limit_) threads_.emplace_back([this] { work(); });
  changed_.notify_one();
}

void Crew::finish() {
  join();
  if (thrown_) std::rethrow_exception(thrown_);
}

void Crew::work() {
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || !jobs_.empty(); });
    if (jobs_.empty()) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    try {
      job();
    } catch (...) {
      lock.lock();
      if (!thrown_) thrown_ = std::current_exception();
    }
  }
}

void Crew::join() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

}  // namespace detail::trees

std::vector<TreeResult> run_trees(const std::vector<TestTree>& trees, const TreeOptions& options) {
  std::vector<TreeResult> results(trees.size());
  std::atomic<bool> stop = false;
  detail::trees::Crew crew(options.threads);
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const auto job = [&, i] {
      if (stop) return;
      results[i] = run_tree(trees[i], options.hooks);
      if (options.fail_fast && !results[i].passed()) stop = true;
    };
    if (options.threads == 1) {
      job();
    } else {
      crew.add(job);
    }
  }
  crew.finish();
  std::erase_if(results, [](const TreeResult& result) { return result.tests.empty(); });
  return results;
}

}  // namespace tway
