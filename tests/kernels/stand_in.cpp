#include "tests/kernels/stand_in.hpp"

#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <new>
#include <thread>

#include "kernels/thread_team.hpp"

#define TWAY_KERNEL inline
#define TWAY_HOT inline
#define TWAY_LAMBDA
#define TWAY_UNROLL

namespace tway::kernels::stand_in {
namespace {

#include "kernels/body/all.inl"

constexpr int kWarps = 2;
constexpr int kLanes = 3;
constexpr std::align_val_t kCacheLine{64};

/// Yields rather than sleeps, since there are more threads than cores and very many barriers.
class Barrier {
 public:
  void wait(int threads) {
    const int round = round_;
    if (++arrived_ == threads) {
      arrived_ = 0;
      ++round_;
    }
    while (round_ == round) std::this_thread::yield();
  }

 private:
  std::atomic<int> arrived_ = 0, round_ = 0;
};

struct Block {
  static constexpr int kFastWords = 2 * kMaxLanes + 40;
  struct Warp {
    Barrier barrier;
    std::array<int, kLanes> counts{};
    std::vector<Word> fast_words = std::vector<Word>(kFastWords);
  };
  Barrier barrier;
  std::array<Warp, kWarps> warps;
};

struct Thread {
  static constexpr int kWarp = kLanes;
  static constexpr int kFastWords = Block::kFastWords;
  Block& block;
  int number;

  [[nodiscard]] int rank() const { return number; }
  static int size() { return kWarps * kLanes; }
  [[nodiscard]] Block::Warp& warp() const { return block.warps[number / kLanes]; }
  void sync() const { block.barrier.wait(size()); }
  void sync_warp() const { warp().barrier.wait(kLanes); }
  [[nodiscard]] Word* fast_words() const { return warp().fast_words.data(); }

  int sum_before(int count, int& total) const {
    warp().counts[number % kLanes] = count;
    sync_warp();
    int before = total = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      if (lane == number % kLanes) before = total;
      total += warp().counts[lane];
    }
    sync_warp();
    return before;
  }

  template <class T>
  static T atomic_add(T* sum, T amount) {
    return std::atomic_ref(*sum).fetch_add(amount, std::memory_order_relaxed);
  }
};

class StandIn final : public Executor {
 public:
  explicit StandIn(int fails_after) : launches_left_(fails_after) {}

  [[nodiscard]] bool on_host() const override { return false; }
  [[nodiscard]] int workers_for(Cost /*cost*/) const override { return kWarps; }
  [[nodiscard]] int workers_per_batched_search() const override { return kWarps; }
  [[nodiscard]] int threads_per_worker() const override { return kLanes; }

  void* allocate(std::size_t bytes) override {
    void* memory = std::memset(::operator new(bytes, kCacheLine), 0xcd, bytes);
    allocations_[memory] = bytes;
    return memory;
  }
  void release(void* memory) noexcept override {
    allocations_.erase(memory);
    ::operator delete(memory, kCacheLine);
  }
  void clear(void* memory, std::size_t bytes) override {
    check(memory);
    std::memset(memory, 0, bytes);
  }
  void copy_in(void* to, const void* from, std::size_t bytes) override {
    check(to);
    std::memcpy(to, from, bytes);
  }
  void copy_out(void* to, const void* from, std::size_t bytes) override {
    check(from);
    std::memcpy(to, from, bytes);
  }

  void run(const Collect& collect) override {
    launch(collect, collect.scan, collect.tuples, collect.counts);
  }
  void run(const Sweep& sweep) override { launch(sweep, sweep.scan, sweep.loss); }
  void run(const Tally& tally) override { launch(tally, tally.scan, tally.counts); }
  void run(const Score& score) override {
    launch(score, score.planes.bits, score.tuples, score.scores);
  }
  void run(const Widen& widen) override {
    launch(widen, widen.columns, widen.masks, widen.planes.bits, widen.tuples, widen.chunks,
           widen.listed, widen.holders, widen.held, widen.open, widen.values, widen.gains,
           widen.choices);
  }
  void run(const Search& search) override {
    if (launches_left_ == 0) throw DeviceError("the stand-in has failed");
    --launches_left_;
    launch(search, search.goal, search.masks, search.planes.bits, search.space.words,
           search.space.ints, search.oracle, search.ledger, search.counters, search.cells,
           search.locked, search.loss, search.moved_at, search.gaps.data, search.fresh_gaps.data,
           search.order, search.heavy.data, search.weights, search.best, search.dirty,
           search.dirty_rows, search.candidates, search.trials, search.trial_cells,
           search.row_losses, search.edited, search.jobs);
  }
  void run(std::span<const Search> searches) override {
    for (const Search& search : searches) run(search);
  }

  std::vector<Literal> sorted(const Literal* tuples, std::size_t count, int width) override {
    check(tuples);
    return sorted_on_host(tuples, count, width);
  }

 private:
  /// A pointer into the host's memory would work here, and fault on a GPU.
  void check(const void* pointer) const {
    if (pointer == nullptr) return;
    const auto after = allocations_.upper_bound(pointer);
    if (after == allocations_.begin() ||
        pointer >= static_cast<const char*>(std::prev(after)->first) + std::prev(after)->second) {
      throw std::logic_error("a kernel was given host memory");
    }
  }
  void check(const Columns& columns) const { check_all(columns.first, columns.of); }
  void check(const Masks& masks) const {
    check_all(masks.spans, masks.excluded, masks.trie_begin, masks.trie);
  }
  void check(const Goal& goal) const {
    check_all(goal.columns, goal.terms, goal.factors, goal.members, goal.wanted, goal.uses_begin,
              goal.uses);
  }
  void check(const Scan& scan) const {
    check_all(scan.goal, scan.masks, scan.planes.bits, scan.space.words, scan.space.ints,
              scan.jobs);
    for (const ScanJob& job : std::span(scan.jobs, scan.job_count)) check_all(job.row, job.other);
  }
  template <class... Parts>
  void check_all(const Parts&... parts) const {
    (check(parts), ...);
  }

  template <class Program, class... Parts>
  void launch(const Program& program, const Parts&... parts) {
    check_all(parts...);
    Block block;
    std::vector<std::jthread> threads;
    threads.reserve(Thread::size());
    for (int number = 0; number < Thread::size(); ++number) {
      threads.emplace_back([&, number] {
        const Thread thread{block, number};
        ThreadTeam team(thread);
        run_program(team, program);
      });
    }
  }

  int launches_left_;
  std::map<const void*, std::size_t> allocations_;
};

}  // namespace
}  // namespace tway::kernels::stand_in

std::unique_ptr<tway::kernels::Executor> tway::testing::make_stand_in(int fails_after) {
  return std::make_unique<kernels::stand_in::StandIn>(fails_after);
}
