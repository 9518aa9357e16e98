#include "engine/tuple_index.hpp"

#include <algorithm>
#include <ranges>

namespace tway {

TupleIndex::TupleIndex(const Problem& problem, int term)
    : TupleIndex(problem, term, -1, problem.layout.columns()) {}

TupleIndex::TupleIndex(const Problem& problem, const kernels::Use& use)
    : TupleIndex(problem, use.term, use.factor, problem.tables.members[use.member].column) {}

TupleIndex::TupleIndex(const Problem& problem, int term, int short_factor, int end_column)
    : layout_(problem.layout) {
  const kernels::Goal goal = problem.goal();
  int depth = 0;
  for (int index = goal.terms[term].begin; index < goal.terms[term].end; ++index) {
    const int picks = goal.factors[index].picks - (index == short_factor ? 1 : 0);
    if (picks == 0) continue;
    Factor factor{index, picks, depth, size_, {}, {}, {}, {}};
    factor.weights.resize(picks);
    std::vector<std::uint64_t> ways(picks + 1);
    ways[0] = 1;
    for (int member = goal.factors[index].begin; member < goal.factors[index].end; ++member) {
      const int column = goal.members[member].column;
      if (column >= end_column) break;
      factor.columns.push_back(column);
      factor.offsets.push_back(static_cast<int>(factor.literals.size()) - layout_.first(column));
      const std::vector<std::uint64_t> before = ways;
      for (Literal literal = layout_.first(column); literal < layout_.end(column); ++literal) {
        const bool wanted = goal.wants(member, literal);
        factor.literals.push_back(wanted ? literal : kFree);
        for (int pick = 0; pick < picks; ++pick) {
          factor.weights[pick].push_back(ways[pick + 1]);
          // Tuples that cannot be extended to the full strength may be far more than the ranks.
          if (wanted) ways[pick + 1] = std::min(ways[pick + 1] + before[pick], kNoRank);
        }
      }
    }
    size_ *= ways[picks];
    depth += picks;
    factors_.push_back(std::move(factor));
  }
  lists_.resize(depth + 1);
  lists_[0] = {0};
  counts_.resize(depth + 1);
}

std::span<TupleIndex::Rank> TupleIndex::ranks(const Literal* row) {
  return ranks({.term = 0, .factor = -1, .anchor = kFree, .tag = 0, .row = row, .other = row});
}

std::span<TupleIndex::Rank> TupleIndex::ranks(const kernels::ScanJob& job) {
  if (size_ == 0) return {};
  const int anchor_column = job.anchor == kFree ? -1 : layout_.column_of(job.anchor);
  std::ranges::fill(counts_, 0);
  counts_[0] = 1;
  for (const Factor& factor : factors_) {
    cells_.clear();
    for (std::size_t member = 0; member < factor.columns.size(); ++member) {
      const int column = factor.columns[member];
      const Literal cell = job.row[column];
      if (cell == kFree || (column < anchor_column && cell != job.other[column])) continue;
      const int value = factor.offsets[member] + cell;
      if (factor.literals[value] != kFree) cells_.push_back(value);
    }
    // Before the anchor, one pick is kept for it. At the anchor, lists without it are dropped.
    int reserved = factor.index == job.factor ? 1 : 0;
    for (int i = 0, count = static_cast<int>(cells_.size()); i < count; ++i) {
      const bool is_anchor = reserved != 0 && factor.literals[cells_[i]] == job.anchor;
      if (is_anchor) reserved = 0;
      const int lowest = std::max(0, factor.picks - (count - i));
      for (int pick = std::min(i, factor.picks - 1 - reserved); pick >= lowest; --pick) {
        extend(factor.first_depth + pick, factor.weights[pick][cells_[i]] * factor.stride);
        if (is_anchor) counts_[factor.first_depth + pick] = 0;
      }
    }
  }
  return {lists_.back().data(), counts_.back()};
}

void TupleIndex::extend(int depth, std::uint64_t weight) {
  const std::size_t count = counts_[depth];
  std::vector<Rank>& longer = lists_[depth + 1];
  if (longer.size() < counts_[depth + 1] + count) longer.resize(2 * (counts_[depth + 1] + count));
  const Rank* __restrict from = lists_[depth].data();
  Rank* __restrict to = longer.data() + counts_[depth + 1];
  for (std::size_t i = 0; i < count; ++i) to[i] = from[i] + static_cast<Rank>(weight);
  counts_[depth + 1] += count;
}

void TupleIndex::unrank(Rank rank, Literal* tuple) const {
  for (const Factor& factor : std::views::reverse(factors_)) {
    std::uint64_t within = rank / static_cast<Rank>(factor.stride);
    rank %= static_cast<Rank>(factor.stride);
    for (int pick = factor.picks - 1; pick >= 0; --pick) {
      // The last weight that is not too large, found without a branch to mispredict.
      const std::uint64_t* weights = factor.weights[pick].data();
      std::size_t at = 0;
      for (std::size_t count = factor.literals.size(); count > 1; count -= count / 2) {
        at += weights[at + count / 2] <= within ? count / 2 : 0;
      }
      tuple[factor.first_depth + pick] = factor.literals[at];
      within -= weights[at];
    }
  }
}

std::vector<std::vector<std::uint64_t>> TupleIndex::weights() const {
  std::vector all(strength(), std::vector(layout_.literals(), kNoRank));
  for (const Factor& factor : factors_) {
    for (std::size_t value = 0; value < factor.literals.size(); ++value) {
      for (int pick = 0; pick < factor.picks && factor.literals[value] != kFree; ++pick) {
        all[factor.first_depth + pick][factor.literals[value]] =
            std::min(factor.weights[pick][value], std::uint64_t{size_}) * factor.stride;
      }
    }
  }
  return all;
}

std::vector<int> TupleIndex::column_sets() const {
  std::vector<int> sets;
  std::vector<int> set;
  const auto pick_from = [&](const auto& self, std::size_t index, std::size_t member) -> void {
    if (index == factors_.size()) {
      sets.insert(sets.end(), set.begin(), set.end());
      return;
    }
    const Factor& factor = factors_[index];
    const std::size_t left = factor.first_depth + factor.picks - set.size();
    if (left == 0) self(self, index + 1, 0);
    for (; left != 0 && member + left <= factor.columns.size(); ++member) {
      set.push_back(factor.columns[member]);
      self(self, index, member + 1);
      set.pop_back();
    }
  };
  pick_from(pick_from, 0, 0);
  return sets;
}

}  // namespace tway
