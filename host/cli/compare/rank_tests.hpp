// Tests by rank, which assume nothing about how sizes and times are distributed.
#pragma once

#include <span>
#include <vector>

namespace tway::cli {

/// From 1. Equal values share the mean of their ranks.
std::vector<double> ranks_of(std::span<const double> values);

struct RankTest {
  /// Two-sided, by the Mann-Whitney U test: exact for up to 60 values in all, ties included, and by
  /// the normal approximation for more.
  double p;
  /// Vargha and Delaney's A: the chance that a value of `a` is above one of `b`, a tie being half.
  double a_above_b;
};

/// Neither may be empty.
RankTest rank_test(std::span<const double> a, std::span<const double> b);

/// Holm's correction for testing them all.
std::vector<double> holm(std::span<const double> p);

}  // namespace tway::cli
