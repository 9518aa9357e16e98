#include "algorithms/board.hpp"

#include <fmt/format.h>

#include <cassert>
#include <cmath>
#include <limits>
#include <ranges>
#include <utility>

namespace tway {
namespace {

constexpr int kMostDoublings = 5, kStepBelow = 5;
constexpr double kMostRows = 1e7;
// With one large column, its size to the power t would be far more rows than any array needs.
constexpr double kMostOverLowest = 40;

}  // namespace

Board::Board(Run::Core& core, Handler& handler, Array rows)
    : core_(core), handler_(handler), rows_(std::move(rows)) {
  const Problem& problem = core.problem;
  const auto count = static_cast<int>(rows_.size());
  for (const std::uint64_t penalty : handler.penalties(rows_))
    penalty_ += penalties_.emplace_back(static_cast<std::int64_t>(penalty));
  for (std::size_t index = 0; index < core.struck.size(); ++index)
    struck_keys_.insert(kernels::tuple_key(0, core.struck[index].data(), core.struck.width()));

  Grid grid(problem.layout);
  for (const Row row : rows_) grid.add_rows(problem.layout.to_literals(row));
  const std::vector<int> gaps =
      *find_gaps(problem, core.census, workspace_, grid, std::numeric_limits<int>::max(),
                 [&](const Literal* tuple) { return !is_struck(tuple); });
  const bool counts_tuples =
      Shrinker::suits_counters(problem, core.census, count) &&
      core.monitor.fits(core.census.total.tuples * CounterLedger::kBytesPerTuple);
  shrinker_.emplace(core.problem, core.census, workspace_, core.monitor, grid, gaps,
                    Shrinker::Setup{.counts_tuples = counts_tuples,
                                    .first_rows = count,
                                    .max_workers = std::numeric_limits<int>::max(),
                                    .weighs_rarity = false});
}

std::span<const Literal> Board::gap(int index) const {
  return {shrinker_->search().gaps[index] + kernels::Records::kTuple,
          static_cast<std::size_t>(core_.problem.tables.width)};
}

bool Board::is_struck(const Literal* tuple) const {
  return struck_keys_.contains(kernels::tuple_key(0, tuple, core_.struck.width()));
}

/// The row already has the literal.
int Board::gain(Row row, Literal literal) const {
  const kernels::Records gaps = shrinker_->search().gaps;
  const int width = core_.problem.tables.width;
  int covered = 0;
  for (int index = 0, count = missing(); index < count; ++index) {
    const Literal* const tuple = gaps[index] + kernels::Records::kTuple;
    bool has_it = false;
    for (int i = 0; i < width; ++i) has_it |= tuple[i] == literal;
    if (has_it && core_.holds(row, gap(index))) ++covered;
  }
  return covered;
}

std::int64_t Board::loss(int row, Column column) {
  const kernels::Search& search = shrinker_->search();
  std::int64_t alone = search.loss_of(row, core_.problem.layout.position_of(column));
  const Literal literal = core_.literal(column, rows_[row][column]);
  const int width = core_.struck.rest_width();
  for (auto rests = core_.struck.rests(literal); alone != 0 && !rests.empty();
       rests = rests.subspan(width)) {
    if (!core_.holds(rows_[row], rests.first(width))) continue;
    int holders = 0;
    for (int word = 0; word < kernels::words_for(search.counters->rows); ++word) {
      holders += kernels::count_bits(search.planes.block(word)[literal] &
                                     search.planes.holding(word, rests.data(), width));
    }
    if (holders == 1) --alone;
  }
  return alone;
}

std::optional<CellMove> Board::weigh(int row, Column column, Value value) {
  const std::span<Value> cells = rows_.edit(row);
  if (cells[column] == value) return std::nullopt;
  const Value before = std::exchange(cells[column], value);
  if (!handler_.stays_valid(cells, column)) {
    cells[column] = before;
    return std::nullopt;
  }
  CellMove move{.row = row,
                .column = column,
                .value = value,
                .more_missing = -gain(cells, core_.literal(column, value)),
                .more_penalty = static_cast<std::int64_t>(handler_.penalty_at(cells, column))};
  cells[column] = before;
  move.more_missing += loss(row, column);
  if (penalties_[row] != 0)
    move.more_penalty -= static_cast<std::int64_t>(handler_.penalty_at(cells, column));
  return move;
}

CellMove Board::random_move() {
  const int row = core_.random.below(static_cast<int>(rows_.size()));
  const Column column = core_.random.below(core_.columns());
  return {.row = row, .column = column, .value = core_.random.below(core_.sizes[column])};
}

void Board::apply(const CellMove& move) {
  [[maybe_unused]] const std::int64_t expected = missing() + move.more_missing;
  rows_.edit(move.row)[move.column] = move.value;
  penalties_[move.row] += move.more_penalty;
  penalty_ += move.more_penalty;
  shrinker_->set_cell(move.row, core_.literal(move.column, move.value));
  const kernels::Search& search = shrinker_->search();
  int& gaps = search.counters->gaps;
  for (int index = gaps - 1, first = gaps - search.counters->fresh_gaps; index >= first; --index) {
    if (is_struck(gap(index).data())) search.gaps.copy(index, search.gaps[--gaps]);
  }
  assert(missing() == expected);
}

Array search_sizes(Run& run, const Attempt& attempt, int retries, bool goes_below) {
  Run::Core& core = run.core();
  std::optional<Array> best;
  bool clean = false;
  const auto search_between = [&](int low, int high) {
    for (const double range = high - low + 1; low <= high;) {
      const int rows = (low + 2 * high) / 3;
      core.report(1 - (high - low + 1) / range, best ? best->size() : 0);
      core.monitor.require(
          Grid::bytes(core.problem.layout, rows) + 2 * Shrinker::bytes(core.problem, rows, 1),
          "the array");
      if (std::optional<Array> found = attempt(rows, clean)) {
        run.keep(*(best = std::move(found)));
        high = rows - 1;
      } else {
        low = rows + 1;
      }
    }
  };

  double product = 1;
  const GoalTables& tables = core.problem.tables;
  for (const kernels::TermSpan& term : tables.terms) {
    double of_term = 1;
    for (int factor = term.begin; factor < term.end; ++factor) {
      const std::vector<int> members = core.problem.members_by_size(factor);
      for (const int member : members | std::views::take(tables.factors[factor].picks))
        of_term *= core.problem.wanted_count(member);
    }
    product = std::max(product, of_term);
  }
  double high =
      std::min(5 * std::pow(std::ranges::max(core.sizes), tables.width), kMostOverLowest * product);
  auto low = static_cast<int>(std::min(product, kMostRows));
  for (int doublings = 0; !best; ++doublings, high *= 2) {
    if (doublings > kMostDoublings || high > kMostRows) {
      throw Error(
          Error::Kind::kTooLarge,
          doublings == 0
              ? fmt::format("this algorithm would start from {:.3g} rows, too many", high)
              : fmt::format("no array of up to {:.0f} rows was found; allow more moves", high / 2));
    }
    clean = doublings > 0;
    search_between(low, static_cast<int>(high));
  }
  // One unlucky attempt at a large size would otherwise leave the array twice as large as need be.
  for (int failures = 0; failures < retries && std::ssize(*best) > low;) {
    const int smaller = static_cast<int>(best->size()) - 1;
    search_between(smaller, smaller);
    failures = std::ssize(*best) > smaller ? failures + 1 : 0;
    if (failures == 0) search_between(low, smaller - 1);
  }
  while (goes_below && std::ssize(*best) == low && low > 1) {
    const int above = std::exchange(low, low > kStepBelow ? low - kStepBelow : low / 2);
    search_between(low, above - 1);
  }
  return *best;
}

}  // namespace tway
