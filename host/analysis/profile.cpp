#include <algorithm>
#include <array>
#include <numeric>

#include "analysis/subject.hpp"
#include "tway/analysis.hpp"

namespace tway {
namespace {

// A sample of this size puts a curve within about 1%. A solver takes far longer for each tuple.
constexpr int kSample = 20'000, kSampleForASolver = 4'000;
constexpr double kMostExactTuples = 200'000, kMostWordsRead = 2e8;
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

/// For each row, whether it has no negative value. The others cover only the tuples with theirs.
using PositiveRows = std::vector<bool>;

struct Weighed {
  Tuple tuple;
  double weight;
};

/// All tuples, or else a sample, which makes the curve an estimate.
std::vector<Weighed> tuples_for(Subject& subject, std::size_t rows, CoverageCurve& curve) {
  const int strength = curve.strength;
  const double affordable =
      kMostWordsRead / (kernels::words_for(static_cast<int>(rows)) + 1) / strength;
  const double sample =
      std::min<double>(affordable, subject.constraints.closed() ? kSample : kSampleForASolver);
  const double most_exact =
      subject.constraints.closed() ? std::min(affordable, kMostExactTuples) : sample;
  curve.is_estimate = count_tuples(subject, strength) > most_exact;
  std::vector<Weighed> tuples;
  if (Tuple scratch; !curve.is_estimate) {
    for_each_tuple(subject, 0, strength, scratch, [&](const Tuple& tuple) {
      if (subject.needs(tuple)) tuples.push_back({.tuple = tuple, .weight = 1});
    });
    return tuples;
  }
  for (Tuple& tuple :
       subject.random_tuples(strength, static_cast<int>(sample), kernels::Random(strength))) {
    // Each set of columns is drawn as often as any other, so it stands for all its tuples.
    double weight = 1;
    for (const Literal literal : tuple)
      weight *= subject.layout.size(subject.layout.column_of(literal));
    tuples.push_back({.tuple = std::move(tuple), .weight = weight});
  }
  return tuples;
}

/// It has planes for one word of rows at a time, since all of them can take gigabytes.
CoverageCurve curve_of(Subject& subject, const Array& rows, const PositiveRows& positive,
                       int strength) {
  CoverageCurve curve{.strength = strength, .shares = std::vector<double>(rows.size() + 1)};
  std::vector<Weighed> left = tuples_for(subject, rows.size(), curve);
  double all = 0;
  for (const Weighed& one : left) all += one.weight;
  std::vector<kernels::Word> bits(subject.layout.literals());
  const kernels::Planes planes{.bits = bits.data(), .stride = 0};
  for (std::size_t first = 0; first < rows.size() && !left.empty(); first += kernels::kWordBits) {
    std::ranges::fill(bits, 0);
    kernels::Word positive_rows = 0;
    for (int row = 0; row < kernels::kWordBits && first + row < rows.size(); ++row) {
      for (const Column column : subject.inputs) {
        const Value value = rows[first + row][column];
        if (value != kUnset) planes.set(row, subject.layout.first(column) + value);
      }
      if (positive[first + row]) positive_rows |= kernels::bit_of(row);
    }
    std::erase_if(left, [&](const Weighed& one) {
      kernels::Word holders = planes.holding(0, one.tuple.data(), strength);
      if (holders != 0 && !subject.has_negative(one.tuple)) holders &= positive_rows;
      if (holders != 0) curve.shares[1 + first + kernels::lowest_bit(holders)] += one.weight;
      return holders != 0;
    });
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
PairCoverage pair_coverage(Subject& subject, const Array& rows, const PositiveRows& positive,
                           Column a, Column b) {
  const Layout& layout = subject.layout;
  const auto width = static_cast<std::size_t>(layout.size(b));
  std::vector<bool> seen(layout.size(a) * width);
  PairCoverage pair;
  for (std::size_t row = 0; row < rows.size() && pair.covered < seen.size(); ++row) {
    if (rows[row][a] == kUnset || rows[row][b] == kUnset) continue;
    const std::array tuple = {layout.first(a) + rows[row][a], layout.first(b) + rows[row][b]};
    const bool counts = positive[row] || subject.has_negative(tuple);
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
  validate(model, rows);
  PositiveRows positive;
  for (const Row row : rows)
    positive.push_back(!subject.has_negative(subject.layout.to_literals(row)));
  CoverageProfile profile;
  for (int size = 1; size <= strength && size <= std::ssize(subject.inputs); ++size)
    profile.curves.push_back(curve_of(subject, rows, positive, size));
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
