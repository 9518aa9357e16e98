// Threads for whole trees. Tests block on other processes and on each other, so each running tree
// needs a thread of its own, which a work-stealing scheduler does not promise.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace tway::detail::trees {

/// Jobs start in the order given. Only the thread that made the crew may call it.
class Crew {
 public:
  /// 0 means one thread for each core. Throws `Error` if it is negative.
  explicit Crew(int threads);
  ~Crew() { join(); }

  void add(std::function<void()> job);
  /// Waits for every job, then throws the first exception that one threw.
  void finish();

 private:
  void work();
  void join();

  std::size_t limit_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  bool closed_ = false;
  std::exception_ptr thrown_;
  std::vector<std::thread> threads_;
};

}  // namespace tway::detail::trees
