// How CPU threads add to memory. kernels/body/all.inl says when each way applies.
#pragma once

#include <atomic>

namespace tway::kernels {

struct CpuSums {
  template <class T>
  static void add(T* sum, T amount) {
    *sum += amount;
  }

  template <class T>
  static T claim(T* counter, T amount) {
    return std::atomic_ref(*counter).fetch_add(amount, std::memory_order_relaxed);
  }
};

}  // namespace tway::kernels
