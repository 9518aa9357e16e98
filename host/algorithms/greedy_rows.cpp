// AETG (Cohen et al., 1997) and DDA (Bryce and Colbourn, 2007): a row at a time, each the best of
// some candidates that start from a missing tuple and take the best value column by column.
#include "algorithms/built_in.hpp"
#include "algorithms/choices.hpp"
#include "algorithms/draft.hpp"

namespace tway {
namespace {

constexpr int kMostCandidates = 100'000;

class GreedyRows final : public Algorithm {
 public:
  GreedyRows(Settings& settings, bool by_density)
      : candidates_(settings.whole_number("candidates", by_density ? 5 : 50, 1, kMostCandidates)),
        starts_(settings.whole_number("starts", by_density ? 8 : 1, 1, kMostCandidates)),
        by_density_(by_density) {}

  Array build(Run& run, Handler& handler) override {
    Run::Core& core = run.core();
    core.monitor.require(4.0 * candidates_ * (core.padding() + 3 * core.columns()),
                         "the set of candidates");
    // Invalid tuples would add to densities for as long as nothing came upon them.
    if (by_density_) strike_invalid(run, handler);
    Drafting drafting(core);
    Array rows;
    for (;;) {
      std::vector<Draft> drafts;
      while (run.missing() != 0 && std::ssize(drafts) < candidates_) {
        const int index = draw_start(core);
        std::vector<Value> tuple = run.missing_tuple(index);
        if (handler.is_valid(tuple)) {
          drafts.push_back(drafting.start(std::move(tuple)));
        } else {
          run.strike(index);
        }
      }
      if (drafts.empty()) return rows;
      if (by_density_) {
        for (Draft& draft : drafts) finish_by_density(run, handler, drafting, draft);
      } else {
        finish_by_gain(run, handler, drafting, drafts);
      }
      Array candidates;
      for (const Draft& draft : drafts) candidates.push_back(draft.row);
      const std::vector<std::uint64_t> scores = core.scorer.score(core.missing(), candidates);
      rows.push_back(candidates[std::ranges::max_element(scores) - scores.begin()]);
      run.cover(rows[rows.size() - 1]);
    }
  }

 private:
  /// Of some random missing tuples, the one whose columns have most values. Starting from just one,
  /// DDA needs 2% more rows than were published for it.
  int draw_start(Run::Core& core) const {
    Lowest<int> widest(core.random);
    for (int start = 0; start < starts_; ++start) {
      const int index = core.random.below(static_cast<int>(core.missing().size()));
      int values = 0;
      for (const Literal literal : core.missing()[index])
        values += literal == core.padding() ? 0 : core.sizes[core.cell[literal].column];
      widest.offer(-values, index);
    }
    return widest.choice().value_or(0);
  }

  /// Fixes the draft's next column to the valid value of most worth, or a random one of those.
  static void fix_next(Run::Core& core, Handler& handler, const Drafting& drafting, Draft& draft,
                       std::span<std::uint64_t> worth) {
    constexpr std::uint64_t kRefused = ~std::uint64_t{0};
    const Column column = draft.order.back();
    draft.order.pop_back();
    for (;;) {
      Lowest<Value> best(core.random);
      for (Value value = 0; value < std::ssize(worth); ++value) {
        if (worth[value] != kRefused) best.offer(-static_cast<double>(worth[value]), value);
      }
      if (!best.choice()) refuse_dead_end();
      draft.row[column] = *best.choice();
      if (handler.stays_valid(draft.row, column)) break;
      worth[draft.row[column]] = kRefused;
    }
    drafting.fix(draft, column, draft.row[column]);
  }

  /// The drafts go in step, so that the kernel gets them as one batch.
  static void finish_by_gain(Run& run, Handler& handler, Drafting& drafting,
                             std::vector<Draft>& drafts) {
    std::vector<std::uint64_t> gains;
    for (drafting.gains(drafts, gains); !gains.empty(); drafting.gains(drafts, gains)) {
      run.poll();
      std::span<std::uint64_t> rest = gains;
      for (Draft& draft : drafts) {
        if (draft.order.empty()) continue;
        const auto size = static_cast<std::size_t>(run.core().sizes[draft.order.back()]);
        fix_next(run.core(), handler, drafting, draft, rest.first(size));
        rest = rest.subspan(size);
      }
    }
  }

  static void finish_by_density(Run& run, Handler& handler, Drafting& drafting, Draft& draft) {
    Run::Core& core = run.core();
    run.poll();
    std::vector<double> mean_density(core.columns());
    for (const Column column : draft.order) {
      Value& value = draft.row[column];
      for (value = 0; value < core.sizes[column]; ++value) {
        if (handler.stays_valid(draft.row, column))
          mean_density[column] += static_cast<double>(drafting.density(draft, column, value));
      }
      value = kUnset;
      mean_density[column] /= core.sizes[column];
    }
    std::ranges::stable_sort(draft.order, {}, [&](Column column) { return mean_density[column]; });
    for (std::vector<std::uint64_t> densities; !draft.order.empty(); densities.clear()) {
      for (Value value = 0; value < core.sizes[draft.order.back()]; ++value)
        densities.push_back(drafting.density(draft, draft.order.back(), value));
      fix_next(core, handler, drafting, draft, densities);
    }
  }

  int candidates_, starts_;
  bool by_density_;
};

}  // namespace

std::unique_ptr<Algorithm> make_aetg(Settings& settings) {
  return std::make_unique<GreedyRows>(settings, false);
}

std::unique_ptr<Algorithm> make_dda(Settings& settings) {
  return std::make_unique<GreedyRows>(settings, true);
}

}  // namespace tway
