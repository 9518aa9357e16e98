// The team of the CPU (see kernels/body/all.inl), for the type `CpuLanes` of the including file.
// One thread runs the program, and calls on the pool for the steps that are worth it.

class CpuWorker : public CpuLanes {
 public:
  CpuWorker(int index, const TaskQueue& queue) : place_{.worker = index}, queue_(queue) {}

  [[nodiscard]] int index() const { return place_.worker; }
  [[nodiscard]] int shard() const { return place_.worker; }
  static void sync() {}
  static int sum_before(int count, int& total) {
    total = count;
    return 0;
  }
  static Word* fast_words(int /*count*/) { return nullptr; }

  bool next(int& task) { return queue_.next(place_, task); }
  void pulse() const { queue_.pulse(place_); }

 private:
  mutable TaskQueue::Place place_;
  TaskQueue queue_;
};

class CpuTeam : public CpuSums {
 public:
  using Lanes = CpuLanes;
  static constexpr int kReserve = kMaxReserve;

  explicit CpuTeam(Pool& pool) : pool_(pool) {}

  static constexpr int stripes() { return 1; }

  /// Enough tasks to poll often, and, when they are shared, to finish together.
  [[nodiscard]] int tasks_for(Cost cost, int max_workers) const {
    const Cost workers = least(pool_.workers_for(cost), max_workers);
    const Cost balanced = workers == 1 ? 1 : least(cost / 2'000, 64 * workers);
    return static_cast<int>(least(most(balanced, cost / 10'000'000), Cost{1} << 16));
  }

  template <class F>
  static TWAY_KERNEL void once(const F& f) {
    f();
  }

  template <class F>
  static TWAY_KERNEL void each(int count, const F& f) {
    for (int i = 0; i < count; ++i) f(i);
  }

  /// A task goes to the same worker each time, whose cache still has its data.
  template <class F>
  void spread(Count count, Cost cost, const F& f) {
    const int workers = workers_for(count, cost);
    share(workers, cost, [&](int worker) {
      for (Count task = worker; task < count; task += workers) f(task);
    });
  }

  template <class F>
  void workers(int tasks, Cost cost, int max_workers, const F& f) {
    const int count = workers_for(least(tasks, max_workers), cost);
    const TaskQueue queue(pool_, tasks, count, cost);
    share(count, cost, [&](int index) {
      CpuWorker worker(index, queue);
      try {
        f(worker);
      } catch (const TaskQueue::Abandoned&) {
        // What worker 0 has thrown is the reason.
        return;
      }
    });
  }

 private:
  [[nodiscard]] int workers_for(Count tasks, Cost cost) const {
    return static_cast<int>(least<Count>(pool_.workers_for(cost), most<Count>(tasks, 1)));
  }

  template <class F>
  void share(int count, Cost cost, const F& f) {
    if (count == 1) {
      f(0);
    } else {
      pool_.run(count, cost, std::cref(f));
    }
  }

  Pool& pool_;
};

template <class Program>
void run_on_cpu(Pool& pool, const Program& program) {
  CpuTeam team(pool);
  run_program(team, program);
}

constexpr CpuKernels kKernels{"",
                              &run_on_cpu<Collect>,
                              &run_on_cpu<Sweep>,
                              &run_on_cpu<Tally>,
                              &run_on_cpu<Score>,
                              &run_on_cpu<Widen>,
                              &run_on_cpu<Search>};
