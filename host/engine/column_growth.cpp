// Growth by columns: picks a table or a list for each.
#include <algorithm>

#include "engine/build.hpp"
#include "engine/list_growth.hpp"
#include "engine/table_growth.hpp"
#include "engine/tuple_index.hpp"

namespace tway {
namespace {

// A table gives a few per cent fewer rows, so it is used while it costs less than this many
// nanoseconds, or this many times as much as a list.
constexpr double kCheapTable = 400'000, kTableWorth = 1.6;
constexpr double kLargestTable = 500e6;

struct Plan {
  bool by_table;
  double cost;
};

Plan plan_column(const Problem& problem, const ColumnLoad& load, int column, double rows) {
  if (load.tuples == 0) return {.by_table = true, .cost = 0};
  const double bytes = table_bytes(problem, load, column);
  // A look-up takes about a nanosecond while the table is in the nearer caches.
  const double look_up = bytes / load.prefixes * (bytes > 4e6 ? 4 : bytes > 5e5 ? 2 : 1);
  const double by_table =
      table_look_ups(load, rows) * look_up + rows * 4 * column * problem.tables.width + load.tuples;
  // A random row misses a given tuple with a chance of 1 - 1 / `spread`.
  const double spread = load.tuples / load.sets;
  const double step = 1 + ListGrowth::kRandomShare * rows / spread / 4;
  // The tuples of the largest columns are missed more often, and stay listed for longer.
  const double listed =
      std::max(load.tuples / (step * step * step * step), std::min(load.tuples, 5 * rows));
  const double by_list = load.scan_cost + listed * (25 + std::max(spread, rows / 8) / 28) +
                         Grid::plane_bytes(problem.layout, rows) / 8;
  // Only a table asks the oracle about what the masks let through.
  const bool table =
      !problem.constraints.closed() ||
      (bytes <= kLargestTable && by_table <= std::max(kTableWorth * by_list, kCheapTable));
  return {.by_table = table, .cost = table ? by_table : by_list};
}

/// The rows so far are all the tuples of the first t columns. If their sum is the next column's
/// value, any t - 1 of them meet each of its values, and no row has to be added.
void set_to_sum(Build& build, int column) {
  const Layout& layout = build.problem.layout;
  for (int row = 0; row < build.grid.rows(); ++row) {
    const Literal* cells = build.grid.row(row);
    if (build.grid.first_free(row) != column) continue;
    int sum = 0;
    for (int earlier = 0; earlier < column; ++earlier)
      sum += cells[earlier] - layout.first(earlier);
    const Literal literal = layout.first(column) + sum % layout.size(column);
    if (build.problem.constraints.admits(cells, {&literal, 1}, Refusal::kLikely))
      build.grid.set(row, literal);
  }
}

/// A smaller column needs few of the rows, and is better left free in the rest.
bool suits_sum(const Build& build, int column) {
  const Problem& problem = build.problem;
  if (problem.tables.terms.size() != 1 || problem.tables.factors.size() != 1 ||
      column != problem.tables.width)
    return false;
  const bool is_last = column + 1 == problem.layout.columns();
  return (is_last || 2 * problem.layout.size(column) > problem.layout.size(column - 1)) &&
         build.max_rows >= build.census.lower_bound;
}

}  // namespace

double growth_cost(const Problem& problem, const Census& census, double rows, int cores) {
  double cost = 0;
  for (int column = 0; column < problem.layout.columns(); ++column) {
    const Plan plan = plan_column(problem, census.columns[column], column, rows);
    cost += plan.cost / (plan.by_table ? 1 : cores);
  }
  return cost;
}

void grow_by_columns(Build& build, bool always_by_list) {
  const Problem& problem = build.problem;
  ListGrowth list_growth(build);
  double tuples_done = 0;
  for (int column = 0; column < problem.layout.columns(); ++column) {
    const ColumnLoad& load = build.census.columns[column];
    const double fraction = tuples_done / build.census.total.tuples;
    tuples_done += load.tuples;
    if (load.tuples == 0 || column < build.state.next_column) continue;
    build.state.next_column = column;
    build.may_save();
    build.monitor.report(Progress::Phase::kGrowing, fraction, build.grid.rows());
    if (suits_sum(build, column)) set_to_sum(build, column);
    const double bytes = build.grid_bytes() + table_bytes(problem, load, column);
    const bool by_table =
        !always_by_list && plan_column(problem, load, column, build.grid.rows()).by_table;
    if (!problem.constraints.closed() || (by_table && build.monitor.fits(bytes))) {
      build.monitor.require(bytes, "the table of tuples");
      add_column_by_table(build, column);
    } else {
      list_growth.add_column(column, !by_table);
    }
  }
}

}  // namespace tway
