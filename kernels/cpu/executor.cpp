#include "kernels/executor.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "kernels/cpu/pool.hpp"

namespace tway::kernels {
namespace {

constexpr std::align_val_t kCacheLine{64};

const std::vector<CpuKernels>& all_kernels() {
  static const std::vector<CpuKernels> kAll = [] {
    std::vector<CpuKernels> all = simd_kernels();
    all.push_back(scalar_kernels());
    return all;
  }();
  return kAll;
}

class CpuExecutor final : public Executor {
 public:
  CpuExecutor(int threads, const CpuKernels& kernels) : pool_(threads, poll), kernels_(kernels) {}

  [[nodiscard]] bool on_host() const override { return true; }
  [[nodiscard]] int workers_for(Cost cost) const override { return pool_.workers_for(cost); }
  [[nodiscard]] int workers_per_batched_search() const override { return 1; }
  [[nodiscard]] int threads_per_worker() const override { return 1; }

  void* allocate(std::size_t bytes) override {
    // The spare line keeps two searches' small tables from sharing one.
    return ::operator new(bytes + static_cast<std::size_t>(kCacheLine), kCacheLine);
  }
  void release(void* memory) noexcept override { ::operator delete(memory, kCacheLine); }
  void clear(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }
  void copy_in(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void copy_out(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  void run(const Collect& collect) override { kernels_.collect(pool_, collect); }
  void run(const Sweep& sweep) override { kernels_.sweep(pool_, sweep); }
  void run(const Tally& tally) override { kernels_.tally(pool_, tally); }
  void run(const Score& score) override { kernels_.score(pool_, score); }
  void run(const Widen& widen) override { kernels_.widen(pool_, widen); }
  void run(const Search& search) override { kernels_.search(pool_, search); }

  void run(std::span<const Search> searches) override {
    Cost cost = 0;
    for (const Search& search : searches)
      cost += search.pause_at_work - std::min(search.pause_at_work, search.counters->work);
    const int workers = std::min(pool_.workers_for(cost), static_cast<int>(searches.size()));
    const auto work = [&](int worker) {
      const std::function<void()> no_poll;
      Pool alone(1, no_poll);
      for (std::size_t at = worker; at < searches.size(); at += workers)
        kernels_.search(alone, searches[at]);
    };
    workers > 1 ? pool_.run(workers, cost, work) : work(0);
  }

  std::vector<Literal> sorted(const Literal* tuples, std::size_t count, int width) override {
    return sorted_on_host(tuples, count, width);
  }

 private:
  Pool pool_;
  CpuKernels kernels_;
};

}  // namespace

std::vector<Literal> sorted_on_host(const Literal* tuples, std::size_t count, int width) {
  std::vector<const Literal*> order;
  for (const Literal* tuple = tuples; tuple != tuples + count * width; tuple += width) {
    if (tuple[0] != kFree) order.push_back(tuple);
  }
  const auto before = [&](const Literal* a, const Literal* b) { return tuple_before(a, b, width); };
  if (!std::ranges::is_sorted(order, before)) std::ranges::sort(order, before);
  std::vector<Literal> list;
  list.reserve(order.size() * width);
  for (const Literal* tuple : order) list.insert(list.end(), tuple, tuple + width);
  return list;
}

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const CpuKernels& kernels : all_kernels()) names.emplace_back(kernels.name);
  return names;
}

std::unique_ptr<Executor> make_cpu_executor(int threads, const std::string& simd) {
  std::string known;
  for (const CpuKernels& kernels : all_kernels()) {
    if (simd.empty() || simd == kernels.name)
      return std::make_unique<CpuExecutor>(threads, kernels);
    known += std::string(" ") + kernels.name;
  }
  throw DeviceError("no instruction set '" + simd + "' here; there are:" + known);
}

}  // namespace tway::kernels
