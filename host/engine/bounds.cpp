#include "engine/bounds.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "engine/exclusive_groups.hpp"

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

/// A column of the goal, or a group of literals that stands in for one.
struct Axis {
  int size;
  int member = -1;
  std::vector<Literal> group{};
  std::vector<int> held{};  ///< for each row, a place in `group`, or -1
};

class DensestColumns {
 public:
  DensestColumns(const Problem& problem, std::span<const Literal> cells, std::uint64_t work)
      : problem_(problem),
        layout_(problem.layout),
        cells_(cells),
        rows_(cells.size() / layout_.columns()),
        work_left_(static_cast<double>(work)) {}

  /// It climbs among the columns alone first: large groups that rule each other out would hide
  /// them.
  void look_at(const kernels::TermSpan& term) {
    std::vector<Axes> axes;
    for (int factor = term.begin; factor < term.end; ++factor) {
      axes.emplace_back();
      for (const int member : problem_.members_by_size(factor))
        axes.back().push_back({.size = problem_.wanted_count(member), .member = member});
    }
    climb(term, axes);
    bool has_groups = false;
    for (int factor = term.begin; factor < term.end && work_left_ > 0; ++factor)
      has_groups |= add_groups(factor, axes[factor - term.begin]);
    if (has_groups) climb(term, axes);
  }

  std::vector<Literal> take_tuples() { return std::move(densest_); }

 private:
  using Axes = std::vector<Axis>;  ///< of one factor, the largest first

  /// Starts from the largest axes, and swaps one at a time while that gains.
  void climb(const kernels::TermSpan& term, const std::vector<Axes>& axes) {
    std::vector<const Axis*> set;
    std::vector<std::span<const Axis>> rivals;
    for (int factor = term.begin; factor < term.end; ++factor) {
      for (int pick = 0; pick < problem_.tables.factors[factor].picks; ++pick) {
        rivals.emplace_back(axes[factor - term.begin]);
        set.push_back(&rivals.back()[pick]);
      }
    }
    int best = count(set, 0);
    for (int before = -1; best > before && work_left_ > 0;) {
      before = best;
      for (std::size_t pick = set.size(); pick-- > 0;) {
        for (const Axis& rival : rivals[pick]) {
          if (work_left_ <= 0 || std::ranges::count(set, &rival) != 0) continue;
          std::vector<const Axis*> other = set;
          other[pick] = &rival;
          const int found = count(other, best);
          if (found <= best) continue;
          best = found;
          set = std::move(other);
        }
      }
    }
  }

  /// Takes up to half of the work. False if it finds none.
  bool add_groups(int factor, Axes& axes) {
    const std::size_t columns = axes.size();
    double share = work_left_ /= 2;
    for (std::vector<Literal>& group : exclusive_groups(problem_, factor, share))
      axes.push_back(axis_of(std::move(group)));
    work_left_ += share;
    std::ranges::stable_sort(axes, std::greater(), &Axis::size);
    return axes.size() > columns;
  }

  Axis axis_of(std::vector<Literal> group) {
    const auto size = static_cast<int>(group.size());
    std::vector<int> held(rows_, -1);
    for (std::size_t row = 0; row < rows_; ++row) {
      for (int place = 0; place < size; ++place) {
        if (cell(row, layout_.column_of(group[place])) == group[place]) held[row] = place;
      }
    }
    work_left_ -= static_cast<double>(rows_ * size);
    return {.size = size, .group = std::move(group), .held = std::move(held)};
  }

  [[nodiscard]] Literal cell(std::size_t row, int column) const {
    return cells_[row * layout_.columns() + column];
  }

  [[nodiscard]] int places(const Axis& axis) const {
    return axis.member < 0 ? axis.size : layout_.size(problem_.tables.members[axis.member].column);
  }

  /// Leaves the row's tuple in `tuple_`, and ranks it among all those of the axes. Nothing if the
  /// row holds none that the goal wants.
  std::optional<std::size_t> rank_of(const std::vector<const Axis*>& set, std::size_t row) {
    std::size_t rank = 0;
    for (auto next = tuple_.begin(); const Axis* axis : set) {
      int place = 0;
      if (axis->member < 0) {
        place = axis->held[row];
        if (place < 0) return std::nullopt;
        *next = axis->group[place];
      } else {
        const int column = goal_.members[axis->member].column;
        *next = cell(row, column);
        if (!goal_.wants(axis->member, *next)) return std::nullopt;
        place = *next - layout_.first(column);
      }
      // Groups may overlap.
      if (std::find(tuple_.begin(), next, *next) != next) return std::nullopt;
      rank = rank * places(*axis) + place;
      ++next;
    }
    return rank;
  }

  /// 0 where it cannot beat `best`, or would need too large a table.
  int count(const std::vector<const Axis*>& set, int best) {
    constexpr double kMostBits = 4e8;
    double wanted = 1;
    double all = 1;
    for (const Axis* axis : set) {
      wanted *= axis->size;
      all *= places(*axis);
    }
    work_left_ -= 100;
    if (wanted <= best || all > kMostBits) return 0;
    std::vector<bool> seen(static_cast<std::size_t>(all));
    int found = 0;
    tuple_.assign(problem_.tables.width, layout_.literals());
    held_.clear();
    for (std::size_t row = 0; row < rows_; ++row) {
      const std::optional<std::size_t> rank = rank_of(set, row);
      if (!rank || seen[*rank]) continue;
      seen[*rank] = true;
      held_.insert(held_.end(), tuple_.begin(), tuple_.end());
      ++found;
    }
    if (held_.size() > densest_.size()) densest_.swap(held_);
    work_left_ -= 5.0 * static_cast<double>(rows_ * set.size()) + all / 256;
    return found;
  }

  const Problem& problem_;
  const Layout& layout_;
  const kernels::Goal goal_ = problem_.goal();
  std::span<const Literal> cells_;
  std::size_t rows_;
  double work_left_;
  std::vector<Literal> tuple_, held_, densest_;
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

std::vector<Literal> tuples_of_densest_columns(const Problem& problem,
                                               std::span<const Literal> cells, std::uint64_t work) {
  DensestColumns columns(problem, cells, work);
  for (const kernels::TermSpan& term : problem.tables.terms) columns.look_at(term);
  return columns.take_tuples();
}

int bound_by_densest_columns(const Problem& problem, std::span<const Literal> cells,
                             std::uint64_t work) {
  const auto literals = std::ssize(tuples_of_densest_columns(problem, cells, work));
  return literals == 0 ? 0 : static_cast<int>(literals / problem.tables.width);
}

}  // namespace tway
