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
  const double look_up = bytes / load.prefixes * (bytes > 1e6 ? 2 : 1);
  const double by_table = rows * (load.sets * look_up + 4.0 * column * problem.tables.width) + load.tuples;
  // A random row misses a given tuple with a chance of 1 - 1 / `spread`.
  const double spread = load.tuples / load.sets;
  const double step = 1 + ListGrowth::kRandomShare * rows / spread / 4;
  const double listed = load.tuples / (step * step * step * step);
  const double by_list = load.scan_cost + listed * (25 + spread / 25);
  const bool table = bytes <= kLargestTable && by_table <= std::max(kTableWorth * by_list, kCheapTable);
  return {.by_table = table, .cost = table ? by_table : by_list};
}

}  // namespace

double growth_cost(const Problem& problem, const Census& census, double rows) {
  double cost = 0;
  for (int column = 0; column < problem.layout.columns(); ++column) {
    cost += plan_column(problem, census.columns[column], column, rows).cost;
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
    const double bytes = build.grid_bytes() + table_bytes(problem, load, column);
    const bool by_table = !always_by_list && plan_column(problem, load, column, build.grid.rows()).by_table;
    if (!problem.constraints.closed() || (by_table && build.monitor.fits(bytes))) {
      build.monitor.require(bytes, "the table of tuples");
      add_column_by_table(build, column);
    } else {
      list_growth.add_column(column, !by_table);
    }
  }
}

}  // namespace tway
