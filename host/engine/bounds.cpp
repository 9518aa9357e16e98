#include "engine/bounds.hpp"

#include <algorithm>
#include <cmath>

namespace tway {
namespace {

/// The fewest rows for pairs of two-valued columns (Kleitman and Spencer; Katona; 1973).
double rows_for_binary_pairs(double columns) {
  int rows = 4;
  while (choices(rows - 1, (rows + 1) / 2) < columns) ++rows;
  return rows;
}

/// `sizes` fall, and are all above 1.
double rows_for_pairs(std::span<const int> sizes) {
  double rows = std::max<double>(1.0 * sizes[0] * sizes[1],
                                 rows_for_binary_pairs(static_cast<double>(sizes.size())));
  // With v * v rows it would be an orthogonal array, and those have at most v + 1 columns.
  const std::size_t v = sizes[1];
  if (sizes.size() > v + 1 && sizes[v + 1] == sizes[1]) rows = std::max(rows, 1.0 * v * v + 1);
  return rows;
}

/// The rows that share a value of one column cover the others at a strength one lower.
double rows_for(std::span<const int> sizes, int strength) {
  if (strength == 2) return rows_for_pairs(sizes);
  const double rows = sizes[0] * rows_for(sizes.subspan(1), strength - 1);
  // Johnson and Entringer (1989), for two columns more than the strength.
  if (std::ssize(sizes) < strength + 2) return rows;
  return std::max(rows, std::floor(std::ldexp(4, strength) / 3));
}

class DensestColumns {
 public:
  DensestColumns(const Problem& problem, std::span<const Literal> cells, std::uint64_t work)
      : problem_(problem), cells_(cells), work_left_(static_cast<double>(work)) {}

  /// Starts from the largest columns, and swaps one at a time while that gains.
  int climb(const kernels::TermSpan& term) {
    std::vector<int> set;
    std::vector<std::vector<int>> rivals;
    for (int factor = term.begin; factor < term.end; ++factor) {
      const std::vector<int> members = problem_.members_by_size(factor);
      const int picks = problem_.tables.factors[factor].picks;
      set.insert(set.end(), members.begin(), members.begin() + picks);
      rivals.insert(rivals.end(), picks, members);
    }
    int best = count(set, 0);
    for (int before = 0; best > before && work_left_ > 0;) {
      before = best;
      for (std::size_t pick = set.size(); pick-- > 0;) {
        for (const int rival : rivals[pick]) {
          if (work_left_ <= 0 || std::ranges::count(set, rival) != 0) continue;
          std::vector<int> other = set;
          other[pick] = rival;
          const int found = count(other, best);
          if (found <= best) continue;
          best = found;
          set = std::move(other);
        }
      }
    }
    return best;
  }

 private:
  /// 0 where it cannot beat `best`, or would need too large a table.
  int count(const std::vector<int>& members, int best) {
    constexpr double kMostBits = 4e8;
    const Layout& layout = problem_.layout;
    const kernels::Goal goal = problem_.goal();
    double wanted = 1;
    double all = 1;
    for (const int member : members) {
      wanted *= problem_.wanted_count(member);
      all *= layout.size(goal.members[member].column);
    }
    work_left_ -= 100;
    if (wanted <= best || all > kMostBits) return 0;
    std::vector<bool> seen(static_cast<std::size_t>(all));
    int found = 0;
    for (std::size_t row = 0; row < cells_.size(); row += layout.columns()) {
      std::size_t rank = 0;
      bool is_wanted = true;
      for (const int member : members) {
        const int column = goal.members[member].column;
        is_wanted &= goal.wants(member, cells_[row + column]);
        rank = rank * layout.size(column) + (cells_[row + column] - layout.first(column));
      }
      found += is_wanted && !seen[rank] ? 1 : 0;
      seen[rank] = true;
      work_left_ -= 3.0 * static_cast<double>(members.size());
    }
    work_left_ -= all / 256;
    return found;
  }

  const Problem& problem_;
  std::span<const Literal> cells_;
  double work_left_;
};

}  // namespace

double bound_by_formulas(const Problem& problem) {
  double bound = 0;
  for (const kernels::TermSpan& term : problem.tables.terms) {
    if (term.end - term.begin != 1 || term.strength < 2) continue;
    std::vector<int> sizes;
    for (const int member : problem.members_by_size(term.begin)) {
      const int size = problem.wanted_count(member);
      const int column = problem.tables.members[member].column;
      if (size > 1 && problem.constraints.group_of(column) < 0) sizes.push_back(size);
    }
    if (std::ssize(sizes) >= term.strength) bound = std::max(bound, rows_for(sizes, term.strength));
  }
  return bound;
}

int bound_by_densest_columns(const Problem& problem, std::span<const Literal> cells,
                             std::uint64_t work) {
  DensestColumns columns(problem, cells, work);
  int bound = 0;
  for (const kernels::TermSpan& term : problem.tables.terms)
    bound = std::max(bound, columns.climb(term));
  return bound;
}

}  // namespace tway
