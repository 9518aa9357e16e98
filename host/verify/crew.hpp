// The threads of one call, and what stops them: the caller's flag, or an exception in any of them.
#pragma once

#include <atomic>
#include <functional>

namespace tway::verifier {

class Crew {
 public:
  /// `threads` is an upper limit; 0 means all cores.
  Crew(int threads, const std::atomic<bool>* cancel);

  [[nodiscard]] int size() const { return size_; }

  /// Calls `work(0)` to `work(size() - 1)`, side by side, and rethrows the first exception.
  void run(const std::function<void(int)>& work);

  [[nodiscard]] bool stopping() const {
    return failed_.load(std::memory_order_relaxed) ||
           (cancel_ != nullptr && cancel_->load(std::memory_order_relaxed));
  }
  void throw_if_stopping() const {
    if (stopping()) throw_interrupted();
  }
  [[noreturn]] static void throw_interrupted();

 private:
  int size_;
  const std::atomic<bool>* cancel_;
  std::atomic<bool> failed_ = false;
};

}  // namespace tway::verifier
