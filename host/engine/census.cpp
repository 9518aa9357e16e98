#include "engine/census.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "engine/bounds.hpp"

namespace tway {
namespace {

/// `ways[d]` is the number of ways to pick d of the columns so far, and a value in each.
template <class Number>
void add_column(std::vector<Number>& ways, Number values) {
  for (std::size_t picks = ways.size() - 1; picks > 0; --picks) {
    ways[picks] += ways[picks - 1] * values;
  }
}

template <class Number>
std::vector<Number> no_columns(int picks) {
  std::vector<Number> ways(picks + 1);
  ways[0] = 1;
  return ways;
}

/// Fitted to the scan on AVX2. Narrow jobs pay mostly for packing above the last two picks.
double scan_cost(double tuples, double literals, int strength) {
  if (strength < 3) return 8 * tuples;
  const double items = std::max(2.0, 2 * literals / strength);
  return tuples * (0.06 + (60 + 4 * items) / (items * items / 2));
}

/// Counts the valid tuples of columns of one group, and stops early rather than take long.
class ValidTuples {
 public:
  ValidTuples(Problem& problem, const std::vector<int>& members)
      : problem_(problem), members_(members), row_(problem.layout.columns(), kFree) {
    const bool open = problem.constraints.is_open(problem.tables.members[members[0]].column);
    questions_ = open ? 500'000 / (problem.layout.columns() + 100) : 1'000'000;
  }

  /// About how many there are, given what `count` has found.
  double estimate(double counted) {
    constexpr int kSamples = 256;
    if (questions_ > 0) return counted;
    const Layout& layout = problem_.layout;
    kernels::Random random(0);
    double valid = 0;
    for (int sample = 0; sample < kSamples; ++sample) {
      Tuple tuple;
      double all = 1;
      for (const int member : members_) {
        const int column = problem_.tables.members[member].column;
        tuple.push_back(layout.first(column) + random.below(layout.size(column)));
        all *= problem_.goal().wants(member, tuple.back()) ? layout.size(column) : 0;
      }
      if (all > 0 && problem_.constraints.admits(row_.data(), tuple, Refusal::kLikely))
        valid += all;
    }
    return std::max(counted, valid / kSamples);
  }

  double count(std::size_t depth = 0) {
    if (depth == members_.size()) return 1;
    const int column = problem_.tables.members[members_[depth]].column;
    double found = 0;
    for (Literal literal = problem_.layout.first(column);
         literal < problem_.layout.end(column) && questions_ > 0; ++literal) {
      --questions_;
      if (!problem_.goal().wants(members_[depth], literal) ||
          !problem_.constraints.admits(row_.data(), {&literal, 1}, Refusal::kLikely)) {
        continue;
      }
      row_[column] = literal;
      found += count(depth + 1);
      row_[column] = kFree;
    }
    return found;
  }

 private:
  Problem& problem_;
  const std::vector<int>& members_;
  std::vector<Literal> row_;
  int questions_;
};

struct Densest {
  double all = 1;
  double valid = 1;  ///< at least
  double likely = 1;
};

/// The tuples of a term's largest columns. No two of them can share a row.
Densest densest_tuples(Problem& problem, const kernels::TermSpan& term) {
  Densest tuples;
  std::map<int, std::vector<int>> groups;
  for (int index = term.begin; index < term.end; ++index) {
    const std::vector<int> largest = problem.members_by_size(index);
    for (const int member : std::span(largest).first(problem.tables.factors[index].picks)) {
      const int count = problem.wanted_count(member);
      const int group = problem.constraints.group_of(problem.tables.members[member].column);
      tuples.all *= count;
      if (group < 0) {
        tuples.valid *= count;
        tuples.likely *= count;
      } else {
        groups[group].push_back(member);
      }
    }
  }
  for (const auto& [group, members] : groups) {
    ValidTuples valid(problem, members);
    const double counted = valid.count();
    tuples.valid *= counted;
    tuples.likely *= valid.estimate(counted);
  }
  return tuples;
}

}  // namespace

Census::Census(Problem& problem) : columns(problem.layout.columns()) {
  const GoalTables& tables = problem.tables;
  std::vector<std::vector<double>> sets;
  for (const kernels::FactorSpan& factor : tables.factors) {
    sets.push_back(no_columns<double>(factor.picks));
  }
  std::vector<std::vector<double>> tuples = sets;
  double greedy_rows = 1;
  for (int column = 0; column < problem.layout.columns(); ++column) {
    ColumnLoad& load = columns[column];
    for (const kernels::Use& use : problem.uses(column)) {
      const kernels::TermSpan& term = tables.terms[use.term];
      const double values = problem.wanted_count(use.member);
      double use_sets = 1;
      double prefixes = 1;
      for (int factor = term.begin; factor < term.end; ++factor) {
        const int picks = tables.factors[factor].picks - (factor == use.factor ? 1 : 0);
        use_sets *= sets[factor][picks];
        prefixes *= tuples[factor][picks];
      }
      load.sets += use_sets;
      load.prefixes += prefixes;
      load.tuples += prefixes * values;
      load.scan_cost += scan_cost(prefixes * values, problem.layout.first(column), term.strength);
      add_column(sets[use.factor], 1.0);
      add_column(tuples[use.factor], values);
    }
    total.sets += load.sets;
    total.prefixes += load.prefixes;
    total.tuples += load.tuples;
    total.scan_cost += load.scan_cost;
    // Fitted to first arrays of uniform models.
    if (load.sets > 0) {
      greedy_rows =
          std::max(greedy_rows, total.tuples / total.sets * (1 + std::log(total.sets) / 2));
    }
  }

  Densest densest{.all = 0, .valid = 0, .likely = 0};
  for (const kernels::TermSpan& term : tables.terms) {
    const Densest of_term = densest_tuples(problem, term);
    densest = {.all = std::max(densest.all, of_term.all),
               .valid = std::max(densest.valid, of_term.valid),
               .likely = std::max(densest.likely, of_term.likely)};
  }
  lower_bound = std::max({1.0, densest.valid, bound_by_formulas(problem),
                          static_cast<double>(problem.model.required.size())});
  estimated_rows = std::max(
      {lower_bound, densest.likely, greedy_rows * (densest.likely + 1) / (densest.all + 1)});
}

std::uint64_t count_tuples(const Problem& problem) {
  // On x86 and Arm a long double holds every 64-bit number exactly.
  long double total = 0;
  for (const kernels::TermSpan& term : problem.tables.terms) {
    long double of_term = 1;
    for (int index = term.begin; index < term.end; ++index) {
      const kernels::FactorSpan factor = problem.tables.factors[index];
      std::vector<long double> ways = no_columns<long double>(factor.picks);
      for (int member = factor.begin; member < factor.end; ++member) {
        add_column<long double>(ways, problem.wanted_count(member));
      }
      of_term *= ways.back();
    }
    total += of_term;
  }
  constexpr auto kMost = std::numeric_limits<std::uint64_t>::max();
  return total < kMost ? static_cast<std::uint64_t>(total) : kMost;
}

}  // namespace tway
