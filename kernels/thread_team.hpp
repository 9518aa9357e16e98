// The team of a GPU (see kernels/body/all.inl): every thread runs the program, and a worker is a
// warp. `Device` supplies the hardware's part, so that tests can put CPU threads in its place:
//   kWarp, kFastWords        threads in a warp, and words of shared memory for each warp
//   rank(), size()           this thread's number in the team, and how many there are
//   sync(), sync_warp()      barriers that also order memory
//   sum_before(n, total)     a prefix sum over the warp
//   fast_words()             this warp's shared memory
//   atomic_add(at, n)
#pragma once

#include "kernels/lane.hpp"
#include "kernels/programs.hpp"

#ifdef __CUDACC__
#define TWAY_DEVICE __device__ __forceinline__
#else
#define TWAY_DEVICE inline
#endif

namespace tway::kernels {

template <class Device>
class WarpWorker : public ThreadLanes<Device::kWarp> {
 public:
  TWAY_DEVICE WarpWorker(const Device& device, int workers, int tasks)
      : ThreadLanes<Device::kWarp>(device.rank() % Device::kWarp),
        device_(device),
        next_(index()),
        workers_(workers),
        tasks_(tasks) {}

  [[nodiscard]] TWAY_DEVICE int index() const { return device_.rank() / Device::kWarp; }
  static TWAY_DEVICE int shard() { return 0; }
  TWAY_DEVICE void sync() const { device_.sync_warp(); }
  TWAY_DEVICE int sum_before(int count, int& total) const {
    return device_.sum_before(count, total);
  }
  [[nodiscard]] TWAY_DEVICE Word* fast_words(int count) const {
    return count <= Device::kFastWords ? device_.fast_words() : nullptr;
  }

  static TWAY_DEVICE void pulse() {}

  TWAY_DEVICE bool next(int& task) {
    task = next_;
    next_ += workers_;
    return task < tasks_;
  }

 private:
  const Device& device_;
  int next_, workers_, tasks_;
};

template <class Device>
class ThreadTeam {
 public:
  using Lanes = ThreadLanes<1>;
  static constexpr int kReserve = 1;

  TWAY_DEVICE explicit ThreadTeam(const Device& device) : device_(device) {}

  template <class T>
  static TWAY_SHARED T claim(T* counter, T amount) {
    return Device::atomic_add(counter, amount);
  }
  template <class T>
  static TWAY_SHARED void add(T* sum, T amount) {
    Device::atomic_add(sum, amount);
  }

  /// How many threads share one long sum.
  [[nodiscard]] TWAY_DEVICE int stripes() const { return least(device_.size(), 4096); }

  [[nodiscard]] TWAY_DEVICE int tasks_for(Cost cost, int max_workers) const {
    return static_cast<int>(least<Cost>(cost / 500 + 1, 2 * warps(max_workers)));
  }

  template <class F>
  TWAY_DEVICE void once(const F& f) {
    device_.sync();
    if (device_.rank() == 0) f();
    device_.sync();
  }

  template <class F>
  TWAY_DEVICE void each(int count, const F& f) {
    device_.sync();
    for (int i = device_.rank(); i < count; i += device_.size()) f(i);
    device_.sync();
  }

  /// These tasks are long and branch on their data, so they go to different warps first.
  template <class F>
  TWAY_DEVICE void spread(Count count, Cost /*cost*/, const F& f) {
    const int first = device_.rank() % Device::kWarp * (device_.size() / Device::kWarp) +
                      device_.rank() / Device::kWarp;
    device_.sync();
    for (Count i = first; i < count; i += device_.size()) f(i);
    device_.sync();
  }

  template <class F>
  TWAY_DEVICE void workers(int tasks, Cost /*cost*/, int max_workers, const F& f) {
    WarpWorker<Device> worker(device_, warps(max_workers), tasks);
    device_.sync();
    if (worker.index() < warps(max_workers)) f(worker);
    device_.sync();
  }

 private:
  [[nodiscard]] TWAY_DEVICE int warps(int max_workers) const {
    return least(device_.size() / Device::kWarp, max_workers);
  }

  const Device& device_;
};

}  // namespace tway::kernels
