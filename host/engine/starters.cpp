#include "engine/starters.hpp"

#include <algorithm>

namespace tway {
namespace {

/// For each column of the goal that has a choice, its wanted literals; the largest first.
std::vector<std::vector<Literal>> symbols_of(const Problem& problem) {
  std::vector<std::vector<Literal>> symbols;
  for (int member = 0; member < std::ssize(problem.tables.members); ++member) {
    if (problem.wanted_count(member) > 1) symbols.push_back(problem.wanted_literals(member));
  }
  std::ranges::stable_sort(symbols, std::greater(), &std::vector<Literal>::size);
  return symbols;
}

/// Returns the cells that constraints have cost it, and stops when they are more than `most_lost`.
std::size_t add_rows(Build& build, std::span<const int> cells,
                     const std::vector<std::vector<Literal>>& symbols, std::size_t most_lost) {
  Constraints& constraints = build.problem.constraints;
  std::size_t lost = 0;
  for (; !cells.empty() && lost <= most_lost; cells = cells.subspan(symbols.size())) {
    const int row = build.grid.add_row();
    if (row % 1024 == 0) build.monitor.poll();
    for (std::size_t column = 0; column < symbols.size(); ++column) {
      if (cells[column] < 0) continue;
      const Literal literal = symbols[column][cells[column]];
      if (constraints.admits(build.grid.row(row), {&literal, 1}, Refusal::kLikely)) {
        build.grid.set(row, literal);
      } else {
        ++lost;
      }
    }
  }
  return lost;
}

}  // namespace

bool suits_starters(const Problem& problem) {
  return problem.tables.factors.size() == 1 && problem.required.empty() &&
         std::ssize(symbols_of(problem)) > problem.tables.width;
}

StarterOutcome make_starter(Problem& problem, const Census& census, Workspace& workspace,
                            Monitor& monitor, const StarterRequest& request) {
  const std::vector<std::vector<Literal>> symbols = symbols_of(problem);
  std::vector<int> sizes;
  sizes.reserve(symbols.size());
  for (const auto& of_column : symbols) sizes.push_back(static_cast<int>(of_column.size()));
  const construct::Outcome made = construct::construct({.strength = problem.tables.width,
                                                        .sizes = std::move(sizes),
                                                        .rows_to_beat = request.rows_to_beat,
                                                        .work = request.work,
                                                        .seed = request.seed,
                                                        .threads = request.threads,
                                                        .poll = [&] { monitor.poll(); },
                                                        .takes_offer = request.takes_offer});
  StarterOutcome outcome{
      .grid = {}, .work = 0, .worth_more_work = made.worth_more_work, .offer = made.offer};
  // All of it counts, so that a replay with this run's work finds that it can afford it.
  if (made.worth_more_work || !made.starters.empty()) outcome.work = request.work;
  for (const construct::Starter& starter : made.starters) {
    if (outcome.grid && starter.expected_rows >= outcome.grid->rows()) continue;
    Grid grid(problem.layout);
    GrowthState state{.random = kernels::Random(request.seed)};
    Build build{.problem = problem,
                .census = census,
                .workspace = workspace,
                .monitor = monitor,
                .grid = grid,
                .state = state,
                .may_save = [] {}};
    // Better algebra will not make up for what the constraints undo.
    const std::size_t most_lost = starter.cells.size() / 10;
    const std::size_t lost = add_rows(build, starter.cells, symbols, most_lost);
    if (lost > most_lost) {
      outcome.worth_more_work = false;
      continue;
    }
    if (lost > 0 || !starter.complete || symbols.size() < problem.tables.members.size()) {
      grow_by_columns(build, false);
      outcome.work += static_cast<std::uint64_t>(growth_cost(problem, census, grid.rows()));
    }
    fill_free_cells(build);
    if (lost > 0 && grid.rows() > request.rows_to_beat * 1.1) outcome.worth_more_work = false;
    if (!outcome.grid || grid.rows() < outcome.grid->rows()) outcome.grid = std::move(grid);
  }
  return outcome;
}

}  // namespace tway
