#include "engine/build.hpp"

#include <algorithm>

namespace tway {

void fill_free_cells(Build& build) {
  const int columns = build.problem.layout.columns();
  std::vector<Literal> row;
  for (int index = 0; index < build.grid.rows(); ++index) {
    if (build.grid.first_free(index) == columns) continue;
    row.assign(build.grid.row(index), build.grid.row(index) + columns);
    build.problem.constraints.complete(row.data(), nullptr, build.state.random);
    for (int column = build.grid.first_free(index); column < columns; ++column) {
      build.grid.set(index, row[column]);
    }
  }
}

void shuffle_tuples(std::span<Literal> tuples, int width, kernels::Random& random) {
  const auto tuple = [&](int index) {
    return tuples.subspan(static_cast<std::size_t>(index) * width, width);
  };
  for (int last = static_cast<int>(tuples.size() / width) - 1; last > 0; --last) {
    const int other = random.below(last + 1);
    if (other != last) std::ranges::swap_ranges(tuple(last), tuple(other));
  }
}

}  // namespace tway
