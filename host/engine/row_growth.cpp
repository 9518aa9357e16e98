// Growth by rows. Each candidate row packs in as many listed tuples as propagation lets it, the
// oracle completes it, and the score kernel picks the candidate that covers most.
#include <algorithm>
#include <cmath>

#include "engine/build.hpp"
#include "engine/missing_list.hpp"

namespace tway {
namespace {

// A row costs a pass over the list for each candidate, so long lists are sampled and get few.
constexpr std::size_t kLongestList = 300'000;
constexpr std::size_t kVisitsPerRow = 100'000;
constexpr std::size_t kMostCandidates = 8;
// While this many tuples are missing, any row covers about as many as the best one.
constexpr double kManyTuples = 30e6;

class RowGrowth {
 public:
  explicit RowGrowth(Build& build)
      : build_(build),
        constraints_(build.problem.constraints),
        layout_(build.problem.layout),
        width_(build.problem.tables.width),
        missing_(build.workspace) {}

  void run() {
    fill_free_cells(build_);
    constraints_.learn_pairs();
    auto missing = build_.census.total.tuples;
    const double all = missing;
    do {
      if (missing > kManyTuples) add_random_rows();
      constraints_.refresh_masks();
      build_.workspace.load_masks();
      list_ = missing_.find_all(build_.problem, build_.census, build_.grid, -1, kLongestList);
      missing = static_cast<double>(missing_.missing());
      shuffle_tuples(list_, width_, build_.random);
      // What is left of a sample gets too thin to steer by.
      const std::size_t listed = size();
      while (size() > (missing_.is_sample() ? listed / 8 : 0)) {
        if (build_.grid.rows() >= build_.max_rows) {
          build_.left_out = missing * static_cast<double>(size()) / static_cast<double>(listed);
          return;
        }
        const double left = missing * static_cast<double>(size()) / static_cast<double>(listed);
        build_.monitor.report(Progress::Phase::kGrowing, 1 - std::log1p(left) / std::log1p(all), build_.grid.rows());
        build_.monitor.require(build_.grid_bytes(), "the array");
        add_best_row();
      }
    } while (missing_.is_sample());
  }

 private:
  [[nodiscard]] std::size_t size() const { return list_.size() / width_; }
  [[nodiscard]] std::span<const Literal> tuple(std::size_t index) const {
    return build_.problem.unpadded(&list_[index * width_]);
  }

  void add_random_rows() {
    const int rows = build_.grid.rows() + std::max(4, build_.grid.rows() / 2);
    while (build_.grid.rows() < std::min(rows, build_.max_rows)) build_.grid.add_row();
    fill_free_cells(build_);
  }

  void add_best_row() {
    while (!list_.empty() && !constraints_.admits_tuple(tuple(size() - 1))) {
      const std::span<const Literal> refused = tuple(size() - 1);
      constraints_.learn({refused.begin(), refused.end()});
      list_.resize(list_.size() - width_);
    }
    if (list_.empty()) return;
    Grid candidates(layout_);
    const std::size_t count = std::clamp<std::size_t>(kVisitsPerRow / (size() + 10 * layout_.columns()), 1, kMostCandidates);
    for (std::size_t i = 0; i < count; ++i) candidates.add_rows(make_candidate());
    const std::span<const Literal> row(candidates.row(count == 1 ? 0 : best_of(candidates)), layout_.columns());
    build_.grid.add_rows(row);

    held_.assign(layout_.literals() + 1, 0);
    held_.back() = 1;
    for (const Literal literal : row) held_[literal] = 1;
    std::size_t kept = 0;
    for (std::size_t at = 0; at < list_.size(); at += width_) {
      std::uint8_t covered = 1;
      for (int i = 0; i < width_; ++i) covered &= held_[list_[kept + i] = list_[at + i]];
      kept += covered != 0 ? 0 : width_;
    }
    list_.resize(kept);
  }

  /// A valid row that holds the last tuple of the list.
  std::vector<Literal> make_candidate() {
    Propagator& state = constraints_.propagator();
    std::vector<std::size_t> packed;
    const auto pack = [&](std::size_t index) {
      const Literal* literals = &list_[index * width_];
      bool is_new = false;
      for (int i = 0; i < width_ && literals[i] != layout_.literals(); ++i) {
        if (state.is_excluded(literals[i])) return;
        is_new |= !state.is_held(literals[i]);
      }
      if (!is_new) return;
      const std::size_t mark = state.trail().size();
      if (std::ranges::all_of(tuple(index), [&](Literal literal) { return state.hold(literal); })) {
        packed.push_back(index);
      } else {
        state.undo_to(mark);
      }
    };
    pack(size() - 1);
    const std::size_t count = size();
    std::size_t index = build_.random.below(static_cast<int>(count));
    for (std::size_t seen = 0; seen < count && std::ssize(state.trail()) < layout_.literals(); ++seen) {
      pack(index);
      if (++index == count) index = 0;
    }
    return complete(packed);
  }

  /// Propagation can miss a dead end. Then the oracle has learnt it, and the tuples that now fail
  /// are left out; to be sure of an end, so is a growing share of the last ones.
  std::vector<Literal> complete(std::vector<std::size_t> packed) {
    for (std::size_t attempt = 0;; ++attempt) {
      std::vector<Literal> row(layout_.columns(), kFree);
      for (const std::size_t index : packed) {
        for (const Literal literal : tuple(index)) row[layout_.column_of(literal)] = literal;
      }
      if (constraints_.complete(row.data(), nullptr, build_.random)) return row;
      Propagator& state = constraints_.propagator();
      std::erase_if(packed, [&](std::size_t index) {
        const std::size_t mark = state.trail().size();
        if (std::ranges::all_of(tuple(index), [&](Literal literal) { return state.hold(literal); })) return false;
        state.undo_to(mark);
        return true;
      });
      if (attempt >= 16) packed.resize((packed.size() + 1) / 2);
    }
  }

  int best_of(Grid& candidates) {
    kernels::Executor& executor = build_.workspace.executor();
    executor.run(kernels::Score{.planes = build_.workspace.load_planes(candidates),
                                .rows = candidates.rows(),
                                .tuples = device_list_.share(list_),
                                .count = size(),
                                .width = width_,
                                .scores = scores_.zeros(candidates.rows())});
    const std::vector<kernels::Count> scores = scores_.download(candidates.rows());
    return static_cast<int>(std::ranges::max_element(scores) - scores.begin());
  }

  Build& build_;
  Constraints& constraints_;
  const Layout& layout_;
  int width_;
  MissingList missing_;
  std::vector<Literal> list_;
  std::vector<std::uint8_t> held_;
  kernels::Buffer<Literal> device_list_{build_.workspace.executor()};
  kernels::Buffer<kernels::Count> scores_{build_.workspace.executor()};
};

}  // namespace

void grow_by_rows(Build& build) { RowGrowth(build).run(); }

}  // namespace tway
