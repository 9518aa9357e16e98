#include "engine/workspace.hpp"

#include <algorithm>

namespace tway {
Workspace::Workspace(const Problem& problem, kernels::Executor& executor,
                     std::optional<double> most_space_bytes)
    : problem_(problem),
      executor_(executor),
      most_space_bytes_(most_space_bytes.value_or(1e9)),
      goal_(problem.goal()) {
  const GoalTables& tables = problem.tables;
  goal_.columns.first =
      first_.share({goal_.columns.first, problem.layout.columns() + std::size_t{1}});
  goal_.columns.of =
      column_of_.share({goal_.columns.of, static_cast<std::size_t>(problem.layout.literals())});
  goal_.terms = terms_.share(tables.terms);
  goal_.factors = factors_.share(tables.factors);
  goal_.members = members_.share(tables.members);
  goal_.wanted = wanted_.share(tables.wanted);
  goal_.uses_begin = uses_begin_.share(tables.uses_begin);
  goal_.uses = uses_.share(tables.uses);
  load_masks();
}

void Workspace::load_masks() {
  const MaskTables& tables = problem_.constraints.masks();
  masks_ = {.spans = spans_.share(tables.spans),
            .excluded = excluded_.share(tables.excluded),
            .trie_begin = trie_begin_.share(tables.trie_begin),
            .trie = trie_.share(tables.trie)};
}

kernels::Planes Workspace::load_planes(Grid& grid) {
  const std::span<kernels::Word> bits = grid.planes();
  return {.bits = executor_.on_host() ? bits.data() : planes_.upload(bits),
          .stride = grid.plane_stride()};
}

kernels::ScanSpace Workspace::shape(int rows, bool all_values, int workers) const {
  const int width = problem_.tables.width;
  const bool packs_all = width > 3 || (width == 3 && all_values && rows >= kernels::kTallRows);
  const int packed_words = packs_all ? kernels::words_for(rows) : 0;
  return {.words = nullptr,
          .ints = nullptr,
          .workers = workers,
          .items = 1 + (all_values ? problem_.layout.literals() : problem_.layout.columns()),
          .level_words = std::max(packed_words, kernels::kFilterWords),
          .levels = std::max(width - 2, 0),
          .width = width,
          .threads = executor_.threads_per_worker()};
}

double Workspace::space_bytes(int rows, bool all_values, int workers) const {
  const kernels::ScanSpace one = shape(rows, all_values, 1);
  return workers * static_cast<double>(one.words_each() * sizeof(kernels::Word) +
                                       one.ints_each() * sizeof(int));
}

kernels::ScanSpace Workspace::space(int rows, bool all_values, int workers) {
  const double affordable = std::max(1.0, most_space_bytes_ / space_bytes(rows, all_values, 1));
  kernels::ScanSpace space =
      shape(rows, all_values, static_cast<int>(std::min<double>(workers, affordable)));
  space.words = words_.reserve(space.workers * space.words_each() + kernels::kMaxLanes);
  space.ints = ints_.reserve(space.workers * space.ints_each());
  return space;
}

kernels::Scan Workspace::scan(kernels::Planes planes, int rows,
                              std::span<const kernels::ScanJob> jobs, double cost,
                              int max_workers) {
  const auto whole_cost = static_cast<kernels::Cost>(std::min(cost, 1e18));
  const bool all_values = jobs.empty() || jobs.front().row == nullptr;
  return {
      .goal = goal_,
      .masks = masks_,
      .planes = planes,
      .rows = rows,
      .space = space(rows, all_values, std::min(executor_.workers_for(whole_cost), max_workers)),
      .jobs = jobs_.share(jobs),
      .job_count = static_cast<int>(jobs.size()),
      .cost = whole_cost};
}

}  // namespace tway
