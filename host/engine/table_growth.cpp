#include "engine/table_growth.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "engine/placer.hpp"
#include "engine/tuple_index.hpp"

namespace tway {
namespace {

using Rank = TupleIndex::Rank;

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
  TermTable(const Problem& problem, const kernels::Use& use, int column)
      : index_(problem, use), bytes_((problem.layout.size(column) + 7) / 8) {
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
    if (problem.tables.terms[use.term].overlaps) strike_repeats(problem, use.term, column);
  }

  /// Forbidden tuples are never covered, so they count until they are struck.
  [[nodiscard]] std::size_t left() const { return left_; }

  void look_at(const Literal* row) { ranks_ = index_.ranks(row); }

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

  /// Takes the forbidden tuples out of those left. Often the earlier literals alone are to blame.
  void strike_forbidden(Problem& problem, int column, Monitor& monitor) {
    const int values = problem.layout.size(column);
    std::vector<Literal> tuple(index_.strength() + 1);
    for (Rank rank = 0; rank < index_.size() && left_ != 0; ++rank) {
      if (rank % 65536 == 0) monitor.poll();
      const std::span entry = std::span(missing_).subspan(rank * bytes_, bytes_);
      int lacking = 0;
      for (const std::uint8_t byte : entry) lacking += std::popcount(byte);
      if (lacking == 0) continue;
      index_.unrank(rank, tuple.data() + 1);
      const bool possible =
          lacking == 1 || problem.constraints.admits_tuple(std::span(tuple).subspan(1));
      for (int value = 0; value < values; ++value) {
        tuple[0] = problem.layout.first(column) + value;
        if (!lacks(rank, value) || (possible && problem.constraints.admits_tuple(tuple))) continue;
        entry[value / 8] &= ~(1 << value % 8);
        --left_;
      }
    }
  }

  /// Appends the tuples that still lack `value`, as a list would have them.
  void list(const Problem& problem, int value, Literal anchor, std::vector<Literal>& tuples) const {
    for (Rank rank = 0; rank < index_.size() && left_ != 0; ++rank) {
      if (!lacks(rank, value)) continue;
      tuples.push_back(anchor);
      tuples.resize(tuples.size() + problem.tables.width - 1, problem.layout.literals());
      index_.unrank(rank, tuples.data() + tuples.size() - (problem.tables.width - 1));
    }
  }

 private:
  [[nodiscard]] bool lacks(Rank rank, int value) const {
    return (missing_[rank * bytes_ + value / 8] >> value % 8 & 1) != 0;
  }

  void strike_repeats(const Problem& problem, int term, int column) {
    const kernels::Goal goal = problem.goal();
    std::vector<Literal> tuple(goal.width);
    for (Rank rank = 0; rank < index_.size(); ++rank) {
      index_.unrank(rank, tuple.data() + 1);
      ranks_ = {&rank, 1};
      for (int value = 0; value < problem.layout.size(column); ++value) {
        tuple[0] = problem.layout.first(column) + value;
        if (goal.is_repeat(term, tuple.data())) cover(value);
      }
    }
    ranks_ = {};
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

  TupleIndex index_;
  std::size_t bytes_;
  std::vector<std::uint8_t> missing_;
  std::size_t left_ = 0;
  std::span<Rank> ranks_;
};

void widen_rows(Build& build, int column, std::vector<TermTable>& tables) {
  Grid& grid = build.grid;
  const Literal first = build.problem.layout.first(column);
  const int values = build.problem.layout.size(column);
  for (int row = 0; row < grid.rows(); ++row) {
    if (grid.row(row)[column] == kFree) continue;
    for (TermTable& table : tables) {
      table.look_at(grid.row(row));
      table.cover(grid.row(row)[column] - first);
    }
  }
  std::vector<std::uint32_t> gains(values + 7);
  for (int row = 0; row < grid.rows() && std::ranges::any_of(tables, &TermTable::left); ++row) {
    if (row % 256 == 0) build.monitor.poll();
    if (grid.row(row)[column] != kFree) continue;
    std::ranges::fill(gains, 0);
    for (TermTable& table : tables) {
      table.look_at(grid.row(row));
      table.add_gains(gains.data());
    }
    const int best = kernels::best_value(gains.data(), values, row, [&](int value) {
      const Literal literal = first + value;
      return build.problem.constraints.admits(grid.row(row), {&literal, 1}, Refusal::kLikely);
    });
    if (best < 0) continue;
    grid.set(row, first + best);
    for (TermTable& table : tables) table.cover(best);
  }
}

}  // namespace

double table_bytes(const Problem& problem, const ColumnLoad& load, int column) {
  const int entry_bytes = (problem.layout.size(column) + 7) / 8;
  return load.prefixes * entry_bytes + 4 * load.sets * sizeof(Rank);
}

void add_column_by_table(Build& build, int column) {
  Problem& problem = build.problem;
  std::vector<TermTable> tables;
  for (const kernels::Use& use : problem.uses(column)) tables.emplace_back(problem, use, column);
  widen_rows(build, column, tables);
  if (build.skips_placing(column)) {
    for (const TermTable& table : tables) build.state.left_out += static_cast<double>(table.left());
    return;
  }

  if (!problem.constraints.forbidden().empty() || !problem.constraints.closed()) {
    for (TermTable& table : tables) table.strike_forbidden(problem, column, build.monitor);
  }
  Placer placer(build, column);
  std::vector<Literal> tuples;
  for (int value = 0; value < problem.layout.size(column); ++value) {
    tuples.clear();
    for (const TermTable& table : tables) {
      table.list(problem, value, problem.layout.first(column) + value, tuples);
    }
    if (tables.size() > 1) {
      const int width = problem.tables.width;
      tuples = kernels::sorted_on_host(tuples.data(), tuples.size() / width, width);
    }
    placer.place(tuples);
  }
}

}  // namespace tway
