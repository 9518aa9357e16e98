// Growth by rows. Each candidate row packs in as many listed tuples as propagation lets it, the
// oracle completes it, and the score kernel picks the candidate that covers most.
#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "engine/build.hpp"
#include "engine/missing_list.hpp"

namespace tway {
namespace {

// A row costs a pass over the list for each candidate, so long lists are sampled and get few.
constexpr std::size_t kLongestList = 300'000;
constexpr std::size_t kVisitsPerRow = 100'000;
constexpr std::size_t kMostCandidates = 8;
// A tuple that fails to fit can cost a whole propagation. After this many a candidate is done.
constexpr std::size_t kMostMisfits = 200;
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
    const double all = build_.census.total.tuples;
    double left = all;
    do {
      if (left > kManyTuples) add_random_rows();
      constraints_.refresh_masks();
      build_.workspace.load_masks();
      list_ = missing_.find_all(build_.problem, build_.census, build_.grid, -1, kLongestList);
      shuffle_tuples(list_, width_, build_.state.random);
      const std::size_t listed = size();
      // What is left of a sample gets too thin to steer by.
      while (size() > (missing_.is_sample() ? listed / 8 : 0)) {
        left = static_cast<double>(size()) / missing_.share();
        if (build_.grid.rows() >= build_.max_rows) {
          build_.state.left_out = left;
          return;
        }
        build_.monitor.report(Progress::Phase::kGrowing, 1 - std::log1p(left) / std::log1p(all),
                              build_.grid.rows());
        build_.monitor.require(build_.grid_bytes(), "the array");
        build_.may_save();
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

  /// The masks let some forbidden tuples onto the list. One that the oracle refuses becomes all
  /// padding, which the next row covers.
  bool confirm(std::size_t index) {
    const std::span<const Literal> literals = tuple(index);
    if (literals.empty()) return false;
    if (constraints_.admits_tuple(literals)) return true;
    constraints_.learn_refusal({literals.begin(), literals.end()});
    std::fill_n(&list_[index * width_], width_, layout_.literals());
    return false;
  }

  void add_best_row() {
    while (!list_.empty() && !confirm(size() - 1)) list_.resize(list_.size() - width_);
    if (list_.empty()) return;
    Grid candidates(layout_);
    const std::size_t count = std::clamp<std::size_t>(
        kVisitsPerRow / (size() + 10 * layout_.columns()), 1, kMostCandidates);
    for (std::size_t i = 0; i < count; ++i) candidates.add_rows(make_candidate());
    const std::span<const Literal> row(candidates.row(count == 1 ? 0 : best_of(candidates)),
                                       layout_.columns());
    build_.grid.add_rows(row);

    held_.assign(layout_.literals() + 1, 0);
    held_.back() = 1;
    for (const Literal literal : row) held_[literal] = 1;
    remove_held(list_, width_, held_);
  }

  /// Holds all of a tuple or none of it. A first choice that fails is excluded, to fail only once.
  bool hold(Propagator& state, std::size_t index) const {
    const std::size_t mark = state.trail().size();
    for (const Literal literal : tuple(index)) {
      if (state.hold(literal)) continue;
      if (state.trail().size() == mark) {
        state.exclude(literal);
      } else {
        state.undo_to(mark);
      }
      return false;
    }
    return true;
  }

  /// A valid row that holds the last tuple of the list.
  std::vector<Literal> make_candidate() {
    Propagator& state = constraints_.propagator();
    const std::size_t count = size();
    const Literal padding = layout_.literals();
    std::vector<std::size_t> packed{count - 1};
    std::vector<std::size_t> misfits;
    hold(state, count - 1);
    std::size_t index = build_.state.random.below(static_cast<int>(count));
    for (std::size_t seen = 0; seen < count; ++seen, index = index + 1 == count ? 0 : index + 1) {
      const Literal* literals = &list_[index * width_];
      bool possible = true;
      bool is_new = false;
      for (int i = 0; i < width_ && literals[i] != padding; ++i) {
        possible &= !state.is_excluded(literals[i]);
        is_new |= !state.is_held(literals[i]);
      }
      if (!possible || !is_new) continue;
      (hold(state, index) ? packed : misfits).push_back(index);
      if (misfits.size() == kMostMisfits || std::ssize(state.trail()) == layout_.literals()) break;
    }
    for (const std::size_t misfit : misfits) {
      if (asked_.insert(kernels::tuple_key(0, &list_[misfit * width_], width_)).second) {
        confirm(misfit);
      }
    }
    return complete(packed);
  }

  /// Propagation can miss a dead end. Then the oracle has learnt it, and the tuples that now fail
  /// are left out; after many attempts, so are the later half of the others.
  std::vector<Literal> complete(std::vector<std::size_t> packed) {
    for (int attempt = 0;; ++attempt) {
      std::vector<Literal> row(layout_.columns(), kFree);
      for (const std::size_t index : packed) {
        for (const Literal literal : tuple(index)) row[layout_.column_of(literal)] = literal;
      }
      const Refusal refusal = packed.size() == 1 ? Refusal::kProven : Refusal::kLikely;
      if (constraints_.complete(row.data(), nullptr, build_.state.random, refusal)) return row;
      Propagator& state = constraints_.propagator();
      std::erase_if(packed, [&](std::size_t index) { return !hold(state, index); });
      if (attempt >= 16) packed.resize((packed.size() + 1) / 2);
    }
  }

  int best_of(Grid& candidates) {
    build_.workspace.executor().run(
        kernels::Score{.planes = build_.workspace.load_planes(candidates),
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
  std::unordered_set<kernels::Word> asked_;  ///< the keys of misfits that have been to the oracle
  std::vector<std::uint8_t> held_;
  kernels::Buffer<Literal> device_list_{build_.workspace.executor()};
  kernels::Buffer<kernels::Count> scores_{build_.workspace.executor()};
};

}  // namespace

void grow_by_rows(Build& build) { RowGrowth(build).run(); }

}  // namespace tway
