// From a request with mixed sizes to shapes, and from their arrays back to starters.
#include "construct/construct.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "construct/catalog.hpp"
#include "construct/cyclic_greedy.hpp"
#include "construct/family_ladder.hpp"
#include "construct/family_search.hpp"
#include "construct/planner.hpp"
#include "construct/widening.hpp"

namespace tway::construct {
namespace {

// Keeps a request with no useful `rows_to_beat` from asking for all the memory there is.
constexpr std::int64_t kMostCells = std::int64_t{1} << 30;
// Each doubles the parts of a widened array.
constexpr int kMostWidened = 4;
constexpr Cost kPlanningCost = 20'000;

// A greedy array is hard to shrink further, and keeps out families that would do better in the end.
// So it must win by a margin, and no easy family may be in sight.
std::optional<Offer> greedy_offer(Shape shape, std::int64_t rows_to_beat) {
  constexpr double kEasyFamily = 0.75;
  const GreedyEstimate greedy = estimate_greedy(shape);
  const auto is_easy = [](const FamilyLayout& layout) { return difficulty(layout) < kEasyFamily; };
  if (greedy.rows > rows_to_beat - rows_to_beat / 16 ||
      std::ranges::any_of(full_layouts(shape, greedy.rows + greedy.rows / 16), is_easy)) {
    return std::nullopt;
  }
  return Offer{.work = greedy.cost, .bytes = greedy.bytes};
}

// An array for the request's first columns.
struct Plan {
  Recipe recipe;
  int columns = 0;
  std::int64_t expected_rows = kTooMany;
};

class Planning {
 public:
  explicit Planning(const Request& request)
      : request_(request),
        sizes_(request.sizes),
        strength_(request.strength),
        columns_(std::ssize(request.sizes)),
        rows_to_beat_(std::min(request.rows_to_beat, kMostCells / columns_)),
        budget_(request.work, request.poll) {}

  Outcome run() {
    Outcome outcome;
    if (largest_tuples(strength_) >= rows_to_beat_) return outcome;
    budget_.spend(kPlanningCost);
    const int widened = columns_to_widen();
    const Shape shape = shape_after(widened);
    const double plain_rows = std::ceil(static_cast<double>(rows_to_beat_) / factor_for(widened));
    const auto bound = static_cast<std::int64_t>(plain_rows);
    if (request_.takes_offer) {
      catalog_.add(shape, recipe_of(build_greedy(shape, Random(request_.seed), budget_)));
      // The searches have not had their turn.
      budget_.fall_short();
    } else {
      search(shape, bound, Random(request_.seed), request_.threads, catalog_, budget_);
      outcome.offer = greedy_offer(shape, std::min(bound, catalog_.best(shape).rows));
    }
    std::vector<Plan> plans{plan_for(columns_)};
    if (Plan partial = best_partial_plan(shape.columns);
        partial.recipe.rows < plans[0].recipe.rows) {
      plans.push_back(std::move(partial));
    }
    std::ranges::stable_sort(plans, {}, &Plan::expected_rows);
    for (const Plan& plan : plans) {
      if (plan.expected_rows < rows_to_beat_) outcome.starters.push_back(build(plan));
    }
    outcome.work = budget_.spent();
    outcome.worth_more_work = budget_.fell_short();
    return outcome;
  }

 private:
  [[nodiscard]] std::int64_t largest_tuples(int columns) const {
    std::int64_t tuples = 1;
    for (int column = 0; column < columns; ++column) tuples = times(tuples, sizes_[column]);
    return tuples;
  }

  // The columns that decide the array's size: those with at least 3/4 of that many values.
  [[nodiscard]] int large_columns(int values) const {
    const auto is_large = [&](int size) { return size >= values - values / 4; };
    return std::max<int>(strength_, std::ranges::count_if(sizes_, is_large));
  }

  [[nodiscard]] Shape shape_after(int widened) const {
    return {strength_, large_columns(sizes_[widened]), sizes_[widened]};
  }

  [[nodiscard]] double factor_for(int widened) const {
    return widening_factor(shape_after(widened), std::span(sizes_).first(widened));
  }

  // How many leading columns the searches leave out, by a rough guess at the rows.
  [[nodiscard]] int columns_to_widen() const {
    int best = 0;
    double least = std::numeric_limits<double>::infinity();
    for (int widened = 0; widened <= std::min(kMostWidened, columns_ - 1); ++widened) {
      if (widened > 0 && sizes_[widened] == sizes_[widened - 1]) continue;
      const auto [t, k, v] = shape_after(widened);
      const double growth = 1 + (t - 1) * rough_log(static_cast<double>(k) / t) / 2;
      const double rows = real_power(v, t) * growth * factor_for(widened);
      if (rows >= least) continue;
      least = rows;
      best = widened;
    }
    return best;
  }

  Plan plan_for(int columns) {
    Recipe recipe = catalog_.best({strength_, columns, sizes_[0]});
    for (int widened = 1; widened <= kMostWidened && widened < columns && strength_ > 1;
         ++widened) {
      if (sizes_[widened] == sizes_[widened - 1]) continue;
      recipe.keep_smaller(
          widen({strength_, columns, sizes_[widened]}, std::span(sizes_).first(widened), catalog_));
    }
    const std::int64_t expected = rows_after_completion(recipe.rows, columns);
    return {std::move(recipe), columns, expected};
  }

  // A rough fit to what the engine makes of such starters. The columns left free need rows in
  // proportion to their tuples, and add some even to a tall array if they are as large as its own.
  [[nodiscard]] std::int64_t rows_after_completion(std::int64_t rows, int columns) const {
    if (columns == columns_ || rows >= kTooMany) return rows;
    const auto tuples = static_cast<double>(times(largest_tuples(strength_ - 1), sizes_[columns]));
    const double growth = tuples * rough_log(1 + columns_ - columns) / 2;
    const double added = sizes_[columns] == sizes_[strength_ - 1] ? growth : 0;
    const double needed = std::min<double>(tuples + (strength_ - 1) * growth, kTooMany);
    return std::max(rows + static_cast<std::int64_t>(std::min(added, needed)),
                    static_cast<std::int64_t>(needed));
  }

  // The widest plan of at most `rows` rows, given one that is, and a width that is too much.
  Plan widest_plan(Plan plan, int too_wide, std::int64_t rows) {
    while (too_wide - plan.columns > 1) {
      Plan middle = plan_for((plan.columns + too_wide) / 2);
      if (middle.recipe.rows <= rows) {
        plan = std::move(middle);
      } else {
        too_wide = middle.columns;
      }
    }
    return plan;
  }

  // An array for all the large columns, or a smaller one for most of them. With no more than t + 1
  // columns it would be what the engine starts from anyway.
  Plan best_partial_plan(int large) {
    const Plan all = plan_for(large);
    const Plan most = plan_for(std::max(strength_, large * 3 / 4));
    Plan best;
    const auto consider = [&](const Plan& from, int too_wide, std::int64_t rows) {
      if (from.recipe.rows > rows || from.recipe.rows >= rows_to_beat_) return;
      Plan plan = widest_plan(from, too_wide, rows);
      if (plan.columns <= strength_ + 1 || plan.expected_rows >= best.expected_rows) return;
      best = std::move(plan);
    };
    if (large < columns_) consider(all, columns_, all.recipe.rows);
    consider(most, large, std::min(all.recipe.rows, rows_to_beat_) - 1);
    return best;
  }

  // Surplus values become free cells. A row with fewer than t cells left covers nothing.
  Starter build(const Plan& plan) {
    Table table = with_columns(plan.recipe.build(), columns_);
    for (std::int64_t row = table.rows() - 1; row >= 0; --row) {
      const auto cells = table.row(row);
      for (int column = 0; column < columns_; ++column) {
        if (cells[column] >= sizes_[column]) cells[column] = kFree;
      }
      if (columns_ - std::ranges::count(cells, kFree) < strength_) table.remove_row(row);
      budget_.spend(4 * columns_);
    }
    const bool complete = plan.columns == columns_;
    const std::int64_t expected = complete ? table.rows() : plan.expected_rows;
    return {std::move(table.cells), complete, expected};
  }

  const Request& request_;
  const std::vector<int>& sizes_;
  int strength_;
  int columns_;
  std::int64_t rows_to_beat_;
  Budget budget_;
  Catalog catalog_;
};

}  // namespace

Outcome construct(const Request& request) { return Planning(request).run(); }

}  // namespace tway::construct
