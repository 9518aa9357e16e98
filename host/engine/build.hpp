// What every way of building a first array works on.
#pragma once

#include <functional>
#include <limits>

#include "engine/census.hpp"
#include "engine/checkpoint.hpp"
#include "engine/grid.hpp"
#include "engine/monitor.hpp"
#include "engine/workspace.hpp"

namespace tway {

struct Build {
  static constexpr int kNoRowLimit = std::numeric_limits<int>::max() - 1024;

  Problem& problem;
  const Census& census;
  Workspace& workspace;
  Monitor& monitor;
  Grid& grid;
  GrowthState& state;
  int max_rows = kNoRowLimit;
  /// Called wherever the grid and `state` are all that it takes to go on.
  std::function<void()> may_save;

  /// With no row left to add, the few free cells are not worth sorting through so many tuples.
  [[nodiscard]] bool skips_placing(int column) const {
    return grid.rows() >= max_rows && census.columns[column].tuples > 200'000;
  }
  [[nodiscard]] double grid_bytes() const { return Grid::bytes(problem.layout, grid.rows()); }
};

/// Covers the goal one column at a time (IPOG: Lei et al., 2007). The rows so far take the values
/// of the new column that cover most; what is still missing goes into free cells, or new rows.
void grow_by_columns(Build& build, bool always_by_list);

/// What `grow_by_columns` should take, in nanoseconds, if it ends with about `rows` rows.
double growth_cost(const Problem& problem, const Census& census, double rows, int cores = 1);

/// Adds whole rows until nothing is missing. For wide models whose masks are not closed.
void grow_by_rows(Build& build);

/// Gives every free cell a value.
void fill_free_cells(Build& build);

/// Fisher and Yates's shuffle, of tuples that lie one after the other.
void shuffle_tuples(std::span<Literal> tuples, int width, kernels::Random& random);

}  // namespace tway
