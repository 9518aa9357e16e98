#include "cli/compare/rank_tests.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tway::cli {
namespace {

constexpr std::size_t kMostForExact = 60;

/// The share of the ways to pick `picks` ranks whose sum is at least `distance` from the mean.
double exact_p(const std::vector<double>& ranks, std::size_t picks, double distance) {
  // Twice a rank is whole.
  const std::size_t sums = 2 * picks * ranks.size() + 1;
  std::vector ways(picks + 1, std::vector<double>(sums));
  ways[0][0] = 1;
  for (const double rank : ranks) {
    const auto twice = static_cast<std::size_t>(2 * rank);
    for (std::size_t picked = picks; picked > 0; --picked) {
      for (std::size_t sum = twice; sum < sums; ++sum)
        ways[picked][sum] += ways[picked - 1][sum - twice];
    }
  }
  const auto twice_the_mean = static_cast<double>(picks * (ranks.size() + 1));
  double extreme = 0;
  for (std::size_t sum = 0; sum < sums; ++sum) {
    if (std::abs(static_cast<double>(sum) - twice_the_mean) >= 2 * distance)
      extreme += ways[picks][sum];
  }
  return extreme / std::reduce(ways[picks].begin(), ways[picks].end());
}

double normal_p(const std::vector<double>& ranks, double picks, double distance) {
  const auto all = static_cast<double>(ranks.size());
  double squares = 0;
  for (const double rank : ranks) squares += std::pow(rank - (all + 1) / 2, 2);
  const double variance = picks * (all - picks) / (all * (all - 1)) * squares;
  return distance <= 0.5 ? 1 : std::erfc((distance - 0.5) / std::sqrt(2 * variance));
}

}  // namespace

std::vector<double> ranks_of(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, end] = std::ranges::equal_range(sorted, value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) + (end - sorted.begin()) + 1) / 2);
  }
  return ranks;
}

RankTest rank_test(std::span<const double> a, std::span<const double> b) {
  std::vector<double> all(a.begin(), a.end());
  all.insert(all.end(), b.begin(), b.end());
  const std::vector<double> ranks = ranks_of(all);
  const auto count = static_cast<double>(a.size());
  const double pairs = count * static_cast<double>(b.size());
  const double above =
      std::reduce(ranks.begin(), ranks.begin() + std::ssize(a)) - count * (count + 1) / 2;
  const double distance = std::abs(above - pairs / 2);
  return {.p = all.size() <= kMostForExact ? exact_p(ranks, a.size(), distance)
                                           : normal_p(ranks, count, distance),
          .a_above_b = above / pairs};
}

std::vector<double> holm(std::span<const double> p) {
  std::vector<std::size_t> order(p.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t at) { return p[at]; });
  std::vector<double> corrected(p.size());
  double highest = 0;
  for (std::size_t left = p.size(); const std::size_t at : order) {
    highest = std::max(highest, p[at] * static_cast<double>(left--));
    corrected[at] = std::min(highest, 1.0);
  }
  return corrected;
}

}  // namespace tway::cli
