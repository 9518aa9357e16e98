// Where kernels run, and the memory that they run on. Every executor gives the same results.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "kernels/programs.hpp"
#include "kernels/search_state.hpp"

namespace tway::kernels {

/// The device is missing, or a call to it has failed.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// All calls return when their work is done. One thread at a time may use an executor.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  /// Whether its memory is the host's.
  [[nodiscard]] virtual bool on_host() const = 0;
  /// How many workers are worth having for a scan of this cost.
  [[nodiscard]] virtual int workers_for(Cost cost) const = 0;
  [[nodiscard]] virtual int workers_per_batched_search() const = 0;
  [[nodiscard]] virtual int threads_per_worker() const = 0;

  /// Uninitialised, and aligned to a cache line. Throws `std::bad_alloc`.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void clear(void* memory, std::size_t bytes) = 0;
  virtual void copy_in(void* to, const void* from, std::size_t bytes) = 0;
  virtual void copy_out(void* to, const void* from, std::size_t bytes) = 0;

  virtual void run(const Collect& collect) = 0;
  virtual void run(const Sweep& sweep) = 0;
  virtual void run(const Tally& tally) = 0;
  virtual void run(const Score& score) = 0;
  virtual void run(const Widen& widen) = 0;
  virtual void run(const Search& search) = 0;
  /// Runs these side by side, each on one core or in one block, with no call of `poll`.
  /// `searches` is in host memory.
  virtual void run(std::span<const Search> searches) = 0;

  /// Copies a list to the host in the order of `tuple_before`, without its `kFree` tuples.
  virtual std::vector<Literal> sorted(const Literal* tuples, std::size_t count, int width) = 0;

  /// Called now and then during a long run, on the calling thread. What it throws ends the run, and
  /// leaves the run's outputs undefined.
  std::function<void()> poll;
};

/// `Executor::sorted`, for a list in host memory.
std::vector<Literal> sorted_on_host(const Literal* tuples, std::size_t count, int width);

/// The instruction sets that this build and this processor have, fastest first, "scalar" last.
std::vector<std::string> simd_targets();

/// `threads` is 0 for all cores; `simd` is one of `simd_targets()`, or empty for the fastest.
/// Starts no thread until a run is large enough to share.
std::unique_ptr<Executor> make_cpu_executor(int threads, const std::string& simd = "");

/// Throws `DeviceError`, with the reason, if there is no GPU to use.
std::unique_ptr<Executor> make_cuda_executor();

struct GpuFacts {
  std::string name;
  double integer_ops_per_second;  ///< at its highest clock rate
};
/// Throws `DeviceError` if there is no GPU to use.
GpuFacts gpu_facts();

/// An array in an executor's memory.
template <class T>
class Buffer {
 public:
  explicit Buffer(Executor& executor, std::size_t size = 0) : executor_(executor) { reserve(size); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { executor_.release(data_); }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  /// Makes room for `size` elements. If it has to grow, the contents are lost.
  T* reserve(std::size_t size) {
    if (size > capacity_) {
      executor_.release(std::exchange(data_, nullptr));
      capacity_ = 0;
      data_ = static_cast<T*>(executor_.allocate(size * sizeof(T)));
      capacity_ = size;
    }
    return data_;
  }

  T* zeros(std::size_t size) {
    if (reserve(size) != nullptr) executor_.clear(data_, size * sizeof(T));
    return data_;
  }

  T* upload(std::span<const T> values) {
    reserve(values.size());
    if (!values.empty()) executor_.copy_in(data_, values.data(), values.size_bytes());
    return data_;
  }

  /// Like `upload`, but on the host returns `values` itself, which must then stay alive.
  const T* share(std::span<const T> values) {
    return executor_.on_host() ? values.data() : upload(values);
  }

  [[nodiscard]] std::vector<T> download(std::size_t size) const {
    std::vector<T> values(size);
    if (size != 0) executor_.copy_out(values.data(), data_, size * sizeof(T));
    return values;
  }

  [[nodiscard]] T front() const {
    T value;
    executor_.copy_out(&value, data_, sizeof(T));
    return value;
  }

 private:
  Executor& executor_;
  T* data_ = nullptr;
  std::size_t capacity_ = 0;
};

}  // namespace tway::kernels
