#include "engine/rarity.hpp"

#include <cmath>

namespace tway {
namespace {

using kernels::Rarity;

// A tuple with h holders on average weighs 1 + this / h². It gains 1 to 2% of the rows on models
// with a few large columns. Rarities from how often the array holds each value did no better.
constexpr double kWeightOfOneHolder = 10;
// About what is left of a first array's rows when the search gets hard.
constexpr double kShrinkage = 0.9;

/// 16 times the logarithm to base 2, rounded alike by every processor.
int sixteenths(double number) {
  for (int squaring = 0; squaring < 4; ++squaring) number *= number;
  return std::ilogb(number * std::sqrt(2.0));
}

}  // namespace

bool constraints_decide(const Problem& problem) {
  const int strength = problem.tables.width;
  return strength >= 5 &&
         strength * problem.constraints.constrained_columns() >= 2 * problem.layout.columns();
}

std::vector<int> rarities_for(const Problem& problem, int rows) {
  const Layout& layout = problem.layout;
  std::vector<int> rarities(layout.literals() + 2);
  if (rows == 0 || constraints_decide(problem)) return rarities;
  rarities[0] = Rarity::kSteps - sixteenths(kShrinkage * rows);
  for (int column = 0; column < layout.columns(); ++column) {
    int live = 0;
    for (Literal literal = layout.first(column); literal < layout.end(column); ++literal)
      live += problem.constraints.is_dead(literal) ? 0 : 1;
    std::fill_n(&rarities[1 + layout.first(column)], layout.size(column), sixteenths(live));
  }
  return rarities;
}

Rarity rarity_view(const int* rarities) {
  Rarity rarity{.of_literal = rarities + 1, .weights = {}};
  const double per_step = std::sqrt(std::sqrt(std::sqrt(0.5)));
  double extra = kWeightOfOneHolder;
  for (int step = Rarity::kSteps - 1; step >= 0; --step) {
    rarity.weights[step] = static_cast<std::uint8_t>(1 + extra);
    extra *= per_step;
  }
  return rarity;
}

}  // namespace tway
