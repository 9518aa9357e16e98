// Numbers the tuples of a term densely, for the tables of tall arrays.
//
// Within a factor, a tuple's rank is the number of tuples before it when they are compared from the
// last literal back. That is a sum with one weight for each literal, so the ranks of all tuples of
// a row come from adding constants to shorter lists of ranks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/problem.hpp"

namespace tway {

class TupleIndex {
 public:
  using Rank = std::uint32_t;
  /// The caller must not index more tuples than this.
  static constexpr double kMaxTuples = 4e9;
  /// A weight that takes any sum past the last rank.
  static constexpr std::uint64_t kNoRank = std::uint64_t{1} << 40;

  TupleIndex(const Problem& problem, int term);
  /// Of what is left of the tuples that end in a use's column, without their last literal.
  TupleIndex(const Problem& problem, const kernels::Use& use);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] int strength() const { return static_cast<int>(lists_.size()) - 1; }

  /// The ranks of the tuples that a row holds. They last until the next call.
  std::span<Rank> ranks(const Literal* row);
  /// Only those that the scan would find for the job.
  std::span<Rank> ranks(const kernels::ScanJob& job);

  void unrank(Rank rank, Literal* tuple) const;

  /// [pick][literal]: what the literal adds to a rank in that place of a tuple, or `kNoRank`.
  [[nodiscard]] std::vector<std::vector<std::uint64_t>> weights() const;
  /// The columns that a tuple can have, one for each pick, set after set.
  [[nodiscard]] std::vector<int> column_sets() const;

 private:
  struct Factor {
    int index, picks, first_depth;
    std::size_t stride;
    std::vector<int> columns, offsets;  ///< for each member: where its values start below
    std::vector<Literal> literals;      ///< `kFree` where unwanted
    std::vector<std::vector<std::uint64_t>> weights;  ///< [pick][value]
  };

  TupleIndex(const Problem& problem, int term, int short_factor, int end_column);
  void extend(int depth, std::uint64_t weight);

  const Layout& layout_;
  std::vector<Factor> factors_;
  std::size_t size_ = 1;
  std::vector<std::vector<Rank>> lists_;  ///< ranks of the first 0, 1, … literals
  std::vector<std::size_t> counts_;
  std::vector<int> cells_;
};

}  // namespace tway
