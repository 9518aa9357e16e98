// The uses of the scan outside the search: listing missing tuples, counting them, and counting the
// first losses.

template <class Team>
class ListSink {
 public:
  static constexpr bool kWantsNone = true, kWantsOnce = false, kCounts = false;

  TWAY_KERNEL explicit ListSink(const Collect& collect)
      : sample(collect.sample), salt(collect.salt), collect_(collect) {}

  const Word sample, salt;

  TWAY_KERNEL void none(const ScanJob& /*job*/, const Literal* tuple, int size) {
    ++kept_;
    if (next_ == end_) {
      next_ = Team::claim(&collect_.counts->slots, Count{Team::kReserve});
      end_ = next_ + Team::kReserve;
    }
    const Count slot = next_++;
    if (slot >= collect_.capacity) return;
    const int width = collect_.scan.goal.width;
    Literal* out = collect_.tuples + slot * width;
    for (int i = 0; i < width; ++i) out[i] = i < size ? tuple[i] : collect_.scan.goal.padding;
  }

  TWAY_KERNEL void finish() {
    for (; next_ < least(end_, collect_.capacity); ++next_) {
      collect_.tuples[next_ * collect_.scan.goal.width] = kFree;
    }
    if (kept_ != 0) Team::claim(&collect_.counts->kept, kept_);
  }

 private:
  static_assert(Team::kReserve <= kMaxReserve);
  const Collect& collect_;
  Count kept_ = 0, next_ = 0, end_ = 0;
};

template <class Team>
TWAY_KERNEL void run_program(Team& team, const Collect& collect) {
  run_scan(team, collect.scan, [&](auto& /*worker*/, const auto& scan_into) {
    ListSink<Team> sink(collect);
    scan_into(sink);
    sink.finish();
  });
}

template <class Team>
class TallySink {
 public:
  static constexpr bool kWantsNone = true, kWantsOnce = false, kCounts = true;

  TWAY_KERNEL explicit TallySink(Count* counts) : counts_(counts) {}

  TWAY_KERNEL void none(const ScanJob& job, const Literal* /*tuple*/, int /*size*/) {
    count(job, 1);
  }

  TWAY_HOT void count(const ScanJob& job, int tuples) {
    if (job.tag != tag_) finish();
    tag_ = job.tag;
    sum_ += tuples;
  }

  TWAY_KERNEL void finish() {
    if (sum_ != 0) Team::claim(&counts_[tag_], sum_);
    sum_ = 0;
  }

 private:
  Count* counts_;
  Count sum_ = 0;
  int tag_ = 0;
};

template <class Team>
TWAY_KERNEL void run_program(Team& team, const Tally& tally) {
  run_scan(team, tally.scan, [&](auto& /*worker*/, const auto& scan_into) {
    TallySink<Team> sink(tally.counts);
    scan_into(sink);
    sink.finish();
  });
}

template <class Team>
struct LossSink {
  static constexpr bool kWantsNone = false, kWantsOnce = true, kCounts = false;
  const Sweep& sweep;
  std::uint32_t* loss;

  TWAY_KERNEL void once(const ScanJob& /*job*/, const Literal* tuple, int size, int row) const {
    for (int i = 0; i < size; ++i) {
      Team::add(&loss[sweep.scan.goal.columns.of[tuple[i]] * sweep.loss_stride + row],
                static_cast<std::uint32_t>(sweep.rarity.weight(tuple, size)));
    }
  }
};

template <class Team>
TWAY_KERNEL void run_program(Team& team, const Sweep& sweep) {
  run_scan(team, sweep.scan, [&](auto& worker, const auto& scan_into) {
    LossSink<Team> sink{sweep, sweep.loss + worker.shard() * sweep.shard_stride};
    scan_into(sink);
  });
}
