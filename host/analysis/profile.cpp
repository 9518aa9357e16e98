#include <algorithm>
#include <array>
#include <numeric>

#include "analysis/subject.hpp"
#include "tway/analysis.hpp"

namespace tway {
namespace {

// A sample of this size puts a curve within about 1%. A solver takes far longer for each tuple.
constexpr int kSample = 20'000, kSampleForASolver = 4'000;
constexpr double kMostExactTuples = 200'000, kMostWordsRead = 1e9;
constexpr std::size_t kMostColumnsShown = 60;
constexpr double kMostPairSteps = 3e8;

double count_tuples(const Subject& subject, int size) {
  std::vector<double> ways(size + 1);
  ways[0] = 1;
  for (const Column column : subject.inputs) {
    for (int picks = size; picks > 0; --picks)
      ways[picks] += ways[picks - 1] * subject.layout.size(column);
  }
  return ways[size];
}

template <class Visit>
void for_each_tuple(const Subject& subject, std::size_t from, std::size_t size, Tuple& tuple,
                    const Visit& visit) {
  if (tuple.size() == size) return visit(tuple);
  for (std::size_t at = from; at + size - tuple.size() <= subject.inputs.size(); ++at) {
    const Column column = subject.inputs[at];
    for (Literal literal = subject.layout.first(column); literal < subject.layout.end(column);
         ++literal) {
      tuple.push_back(literal);
      for_each_tuple(subject, at + 1, size, tuple, visit);
      tuple.pop_back();
    }
  }
}

/// A bit for each row with no negative value. The others cover only the tuples that have theirs.
using PositiveRows = std::vector<kernels::Word>;

CoverageCurve curve_of(Subject& subject, Grid& grid, const PositiveRows& positive, int strength) {
  const kernels::Planes planes = planes_of(grid);
  const int words = kernels::words_for(grid.rows());
  const double affordable = kMostWordsRead / (words + 1) / strength;
  const double sample =
      std::min<double>(affordable, subject.constraints.closed() ? kSample : kSampleForASolver);
  const double most_exact =
      subject.constraints.closed() ? std::min(affordable, kMostExactTuples) : sample;
  CoverageCurve curve{.strength = strength,
                      .is_estimate = count_tuples(subject, strength) > most_exact,
                      .shares = std::vector<double>(grid.rows() + 1)};
  double all = 0;
  const auto add = [&](const Tuple& tuple, double weight) {
    all += weight;
    const bool is_negative = subject.has_negative(tuple);
    for (int word = 0; word < words; ++word) {
      const kernels::Word holders = planes.holding(word, tuple.data(), strength) & (is_negative ? ~kernels::Word{0} : positive[word]);
      if (holders == 0) continue;
      curve.shares[1 + word * kernels::kWordBits + kernels::lowest_bit(holders)] += weight;
      return;
    }
  };
  if (Tuple scratch; !curve.is_estimate) {
    for_each_tuple(subject, 0, strength, scratch, [&](const Tuple& tuple) {
      if (subject.needs(tuple)) add(tuple, 1);
    });
  } else {
    for (const Tuple& tuple :
         subject.random_tuples(strength, static_cast<int>(sample), kernels::Random(strength))) {
      // Each set of columns is drawn as often as any other, so it stands for all its tuples.
      double weight = 1;
      for (const Literal literal : tuple)
        weight *= subject.layout.size(subject.layout.column_of(literal));
      add(tuple, weight);
    }
  }
  std::partial_sum(curve.shares.begin(), curve.shares.end(), curve.shares.begin());
  for (double& share : curve.shares) share /= std::max(all, 1.0);
  return curve;
}

std::vector<Column> columns_to_show(const Subject& subject, std::size_t rows,
                                    std::vector<Column> wanted) {
  std::erase_if(wanted,
                [&](Column column) { return !std::ranges::binary_search(subject.inputs, column); });
  wanted.insert(wanted.end(), subject.inputs.begin(), subject.inputs.end());
  std::vector<Column> shown;
  double steps = 0;
  double values = 0;
  for (const Column column : wanted) {
    const double size = subject.layout.size(column);
    const double more = values * size + static_cast<double>(shown.size() * rows);
    if (shown.size() == kMostColumnsShown) break;
    if (std::ranges::count(shown, column) != 0 || steps + more > kMostPairSteps) continue;
    shown.push_back(column);
    steps += more;
    values += size;
  }
  std::ranges::sort(shown);
  return shown;
}

/// `a` comes before `b`.
PairCoverage pair_coverage(Subject& subject, const Array& rows, const PositiveRows& positive, Column a, Column b) {
  const Layout& layout = subject.layout;
  const auto width = static_cast<std::size_t>(layout.size(b));
  std::vector<bool> seen(layout.size(a) * width);
  PairCoverage pair;
  for (std::size_t row = 0; row < rows.size() && pair.covered < seen.size(); ++row) {
    if (rows[row][a] == kUnset || rows[row][b] == kUnset) continue;
    const std::array tuple = {layout.first(a) + rows[row][a], layout.first(b) + rows[row][b]};
    const bool counts = (positive[row / kernels::kWordBits] & kernels::bit_of(static_cast<int>(row))) != 0 || subject.has_negative(tuple);
    auto flag = seen[rows[row][a] * width + rows[row][b]];
    if (flag || !counts || subject.is_absent[tuple[0]] || subject.is_absent[tuple[1]]) continue;
    flag = true;
    ++pair.covered;
    pair.rows_needed = row + 1;
  }
  for (std::size_t at = 0; at < seen.size(); ++at) {
    const std::array tuple = {layout.first(a) + static_cast<Value>(at / width),
                              layout.first(b) + static_cast<Value>(at % width)};
    if (!seen[at] && subject.needs(tuple)) ++pair.missing;
  }
  return pair;
}

}  // namespace

CoverageProfile profile_coverage(const Model& model, const Array& rows, int strength,
                                 const std::vector<Column>& favoured) {
  Subject subject(model);
  Grid grid = subject.grid_of(rows);
  PositiveRows positive(kernels::words_for(grid.rows()));
  for (int row = 0; row < grid.rows(); ++row) {
    if (!subject.has_negative({grid.row(row), rows.width()})) positive[row / kernels::kWordBits] |= kernels::bit_of(row);
  }
  CoverageProfile profile;
  for (int size = 1; size <= strength && size <= std::ssize(subject.inputs); ++size)
    profile.curves.push_back(curve_of(subject, grid, positive, size));
  profile.columns = columns_to_show(subject, rows.size(), favoured);
  for (const Column b : profile.columns) {
    std::vector<PairCoverage>& line = profile.pairs.emplace_back();
    for (const Column a : profile.columns) {
      if (a < b) line.push_back(pair_coverage(subject, rows, positive, a, b));
    }
  }
  return profile;
}

}  // namespace tway
