#include "engine/table_growth.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "engine/open_sets.hpp"
#include "engine/placer.hpp"
#include "engine/tuple_index.hpp"

namespace tway {
namespace {

using Rank = TupleIndex::Rank;

// With `OpenSets`, a column costs about as much as this many look-ups for each of its tuples.
constexpr double kLookUpsPerTuple = 24;

/// Each bit of a byte in a byte of its own, so that one addition counts eight values.
constexpr std::array<std::uint64_t, 256> kSpread = [] {
  std::array<std::uint64_t, 256> spread{};
  for (std::uint64_t byte = 0; byte < spread.size(); ++byte) {
    for (int bit = 0; bit < 8; ++bit) spread[byte] |= (byte >> bit & 1) << (8 * bit);
  }
  return spread;
}();

/// The missing tuples of one term.
class TermTable {
 public:
  TermTable(Problem& problem, const kernels::Use& use, int column, bool tracks_sets)
      : problem_(problem),
        column_(column),
        index_(problem, use),
        bytes_((problem.layout.size(column) + 7) / 8),
        tuple_(problem.tables.width) {
    if (tracks_sets && index_.strength() > 1) open_sets_.emplace(problem.layout, index_);
    std::vector<std::uint8_t> wanted(bytes_);
    for (int value = 0; value < problem.layout.size(column); ++value) {
      if (!problem.goal().wants(use.member, problem.layout.first(column) + value)) continue;
      wanted[value / 8] |= 1 << value % 8;
      left_ += index_.size();
    }
    missing_.resize(index_.size() * bytes_);
    for (std::size_t byte = 0; byte < bytes_; ++byte) {
      for (std::size_t rank = 0; rank < index_.size(); ++rank)
        missing_[rank * bytes_ + byte] = wanted[byte];
    }
    if (problem.tables.terms[use.term].overlaps) strike_repeats(use.term);
  }

  /// Forbidden tuples are never covered, so they count until they are struck.
  [[nodiscard]] std::size_t left() const { return left_; }

  void look_at(const Literal* row) {
    ranks_ = open_sets_ && open_sets_->are_few() ? open_sets_->ranks(row) : index_.ranks(row);
  }

  void close_complete_sets(Monitor& monitor) {
    if (!open_sets_) return;
    std::size_t seen = 0;
    open_sets_->review([&](Rank rank, const Literal* earlier) {
      if (++seen % 1024 == 0) monitor.poll();
      if (lacking(rank) == 0) return true;
      std::copy_n(earlier, index_.strength(), tuple_.begin() + 1);
      strike_if_forbidden(rank);
      return lacking(rank) == 0;
    });
  }

  /// `gains` has room for whole bytes of values.
  void add_gains(std::uint32_t* gains) {
    if (bytes_ == 1) {
      add_gains_of_byte<true>(gains, 0);
      return;
    }
    for (std::size_t byte = 0; byte < bytes_; ++byte)
      add_gains_of_byte<false>(gains + 8 * byte, byte);
  }

  void cover(int value) {
    std::uint8_t* missing = missing_.data() + value / 8;
    const std::size_t bytes = bytes_;
    std::size_t covered = 0;
    for (const Rank rank : ranks_) {
      covered += missing[rank * bytes] >> value % 8 & 1;
      missing[rank * bytes] &= ~(1 << value % 8);
    }
    left_ -= covered;
  }

  /// Takes the forbidden tuples out of those left.
  void strike_forbidden(Monitor& monitor) {
    std::size_t asked = 0;
    for (Rank rank = 0; rank < index_.size() && left_ != 0; ++rank) {
      if (lacking(rank) == 0) continue;
      if (++asked % 256 == 0) monitor.poll();
      index_.unrank(rank, tuple_.data() + 1);
      strike_if_forbidden(rank);
    }
  }

  /// Appends the tuples that still lack `value`, as a list would have them.
  void list(int value, std::vector<Literal>& tuples) const {
    const int others = problem_.tables.width - 1;
    for (Rank rank = 0; rank < index_.size() && left_ != 0; ++rank) {
      if (!lacks(rank, value)) continue;
      tuples.push_back(problem_.layout.first(column_) + value);
      tuples.resize(tuples.size() + others, problem_.layout.literals());
      index_.unrank(rank, tuples.data() + tuples.size() - others);
    }
  }

 private:
  [[nodiscard]] bool lacks(Rank rank, int value) const {
    return (missing_[rank * bytes_ + value / 8] >> value % 8 & 1) != 0;
  }

  [[nodiscard]] int lacking(Rank rank) const {
    int values = 0;
    for (std::size_t byte = 0; byte < bytes_; ++byte)
      values += std::popcount(missing_[rank * bytes_ + byte]);
    return values;
  }

  void strike(Rank rank, int value) {
    missing_[rank * bytes_ + value / 8] &= ~(1 << value % 8);
    --left_;
  }

  /// `tuple_` has the earlier literals of `rank`. Often those alone are to blame.
  void strike_if_forbidden(Rank rank) {
    Constraints& constraints = problem_.constraints;
    if (!constraints.forbids_any()) return;
    const std::span tuple = std::span(tuple_).first(index_.strength() + 1);
    const bool possible = lacking(rank) == 1 || constraints.admits_tuple(tuple.subspan(1));
    for (int value = 0; value < problem_.layout.size(column_); ++value) {
      tuple[0] = problem_.layout.first(column_) + value;
      if (lacks(rank, value) && !(possible && constraints.admits_tuple(tuple))) strike(rank, value);
    }
  }

  void strike_repeats(int term) {
    const kernels::Goal goal = problem_.goal();
    for (Rank rank = 0; rank < index_.size(); ++rank) {
      index_.unrank(rank, tuple_.data() + 1);
      for (int value = 0; value < problem_.layout.size(column_); ++value) {
        tuple_[0] = problem_.layout.first(column_) + value;
        if (lacks(rank, value) && goal.is_repeat(term, tuple_.data())) strike(rank, value);
      }
    }
  }

  /// With one byte to an entry, it also drops the ranks that lack nothing, so `cover` skips them.
  template <bool kOnlyByte>
  void add_gains_of_byte(std::uint32_t* gains, std::size_t byte) {
    const std::uint8_t* missing = missing_.data() + byte;
    const std::size_t bytes = kOnlyByte ? 1 : bytes_;
    const std::span<Rank> ranks = ranks_;
    std::size_t kept = 0;
    for (std::size_t begin = 0; begin < ranks.size(); begin += 255) {
      std::uint64_t counts = 0;
#pragma GCC unroll 4
      for (const Rank rank :
           ranks.subspan(begin, std::min<std::size_t>(255, ranks.size() - begin))) {
        const std::uint8_t values = missing[rank * bytes];
        counts += kSpread[values];
        if (kOnlyByte) {
          ranks[kept] = rank;
          kept += values != 0 ? 1 : 0;
        }
      }
      for (int value = 0; value < 8; ++value) gains[value] += counts >> (8 * value) & 0xff;
    }
    if (kOnlyByte) ranks_ = ranks.first(kept);
  }

  Problem& problem_;
  int column_;
  TupleIndex index_;
  std::optional<OpenSets> open_sets_;
  std::size_t bytes_;
  std::vector<Literal> tuple_;
  std::vector<std::uint8_t> missing_;
  std::size_t left_ = 0;
  std::span<Rank> ranks_;
};

/// Neighbouring rows share the value that they were added for, so sets of columns are complete
/// early only if the rows are `scattered`. Stops when `visit` returns false.
template <class Visit>
void for_each_row(int rows, bool scattered, const Visit& visit) {
  const int run = scattered ? 8 : rows;
  const int stride = scattered ? 2048 : rows;
  for (int offset = 0; offset < stride; offset += run) {
    for (int first = offset; first < rows; first += stride) {
      for (int row = first; row < std::min(first + run, rows); ++row) {
        if (!visit(row)) return;
      }
    }
  }
}

void widen_rows(Build& build, int column, std::vector<TermTable>& tables, bool scattered) {
  Grid& grid = build.grid;
  const Literal first = build.problem.layout.first(column);
  const int values = build.problem.layout.size(column);
  int looks = 0;
  int next_review = 0;
  const auto keep_up = [&] {
    if (++looks % 256 != 0) return;
    build.monitor.poll();
    if (looks < next_review) return;
    next_review = looks + looks / 8;
    for (TermTable& table : tables) table.close_complete_sets(build.monitor);
  };
  for_each_row(grid.rows(), scattered, [&](int row) {
    if (grid.row(row)[column] == kFree) return true;
    keep_up();
    for (TermTable& table : tables) {
      table.look_at(grid.row(row));
      table.cover(grid.row(row)[column] - first);
    }
    return true;
  });
  std::vector<std::uint32_t> gains(values + 7);
  for_each_row(grid.rows(), scattered, [&](int row) {
    if (grid.row(row)[column] != kFree) return true;
    keep_up();
    std::ranges::fill(gains, 0);
    for (TermTable& table : tables) {
      table.look_at(grid.row(row));
      table.add_gains(gains.data());
    }
    const int best = kernels::best_value(gains.data(), values, row, [&](int value) {
      const Literal literal = first + value;
      return build.problem.constraints.admits(grid.row(row), {&literal, 1}, Refusal::kLikely);
    });
    if (best < 0) return true;
    grid.set(row, first + best);
    for (TermTable& table : tables) table.cover(best);
    return std::ranges::any_of(tables, &TermTable::left);
  });
}

}  // namespace

double table_bytes(const Problem& problem, const ColumnLoad& load, int column) {
  const int entry_bytes = (problem.layout.size(column) + 7) / 8;
  return load.prefixes * entry_bytes + 4 * load.sets * sizeof(Rank);
}

double table_look_ups(const ColumnLoad& load, double rows) {
  return std::min(rows * load.sets, kLookUpsPerTuple * load.tuples);
}

void add_column_by_table(Build& build, int column) {
  Problem& problem = build.problem;
  std::vector<TermTable> tables;
  const ColumnLoad& load = build.census.columns[column];
  const bool tracks_sets = table_look_ups(load, build.grid.rows()) < build.grid.rows() * load.sets;
  for (const kernels::Use& use : problem.uses(column))
    tables.emplace_back(problem, use, column, tracks_sets);
  widen_rows(build, column, tables, tracks_sets);
  if (build.skips_placing(column)) {
    for (const TermTable& table : tables) build.state.left_out += static_cast<double>(table.left());
    return;
  }

  if (problem.constraints.forbids_any()) {
    for (TermTable& table : tables) table.strike_forbidden(build.monitor);
  }
  Placer placer(build, column);
  std::vector<Literal> tuples;
  for (int value = 0; value < problem.layout.size(column); ++value) {
    tuples.clear();
    for (const TermTable& table : tables) table.list(value, tuples);
    if (tables.size() > 1) {
      const int width = problem.tables.width;
      tuples = kernels::sorted_on_host(tuples.data(), tuples.size() / width, width);
    }
    placer.place(tuples);
  }
}

}  // namespace tway
