#include "construct/orbit_search.hpp"

#include <limits>
#include <utility>

namespace tway::construct {
namespace {

// Tuned on 13 shapes of strengths 2 to 6. Annealing, and choosing among the fixes of only one need,
// were both slower; annealing left six times as many needs unmet on 2^27 at strength 6.
constexpr int kTabuSteps = 3;
constexpr int kRaisesPerDecay = 5;
constexpr int kMostWeight = 1000;

}  // namespace

OrbitSearch::OrbitSearch(const Symmetry& symmetry, int starters, Random random, Budget& budget)
    : random_(random),
      ledger_(symmetry, starters, random_, budget),
      values_(symmetry.shape.values),
      fewest_unmet_(std::ssize(ledger_.unmet())),
      best_starters_(ledger_.starters()),
      most_steps_(times(20, power(values_, std::ssize(best_starters_) / 4))),
      tabu_until_(best_starters_.size()),
      gains_(best_starters_.size() * values_) {}

std::int64_t OrbitSearch::run(Budget& budget) {
  while (fewest_unmet_ > 0 && !is_exhausted() && budget.affords(1)) {
    ++steps_;
    const OrbitLedger::Change change = best_change(budget);
    if (ledger_.set(change, budget) >= 0) raise_weights();
    tabu_until_[change.variable] = steps_ + kTabuSteps + random_.below(kTabuSteps);
    if (std::ssize(ledger_.unmet()) >= fewest_unmet_) continue;
    fewest_unmet_ = std::ssize(ledger_.unmet());
    best_starters_ = ledger_.starters();
  }
  return fewest_unmet_;
}

// A random change if every candidate is tabu.
OrbitLedger::Change OrbitSearch::best_change(Budget& budget) {
  candidates_.clear();
  for (const int need : ledger_.unmet()) {
    for (const OrbitLedger::Change change : ledger_.fixes(need, budget)) {
      int& gain = gains_[change.variable * values_ + change.value];
      if (gain == 0) candidates_.push_back(change);
      gain += ledger_.weight(need);
    }
  }
  OrbitLedger::Change best{random_.below(std::ssize(tabu_until_)), random_.below(values_)};
  int best_score = std::numeric_limits<int>::min();
  int ties = 0;
  for (const OrbitLedger::Change change : candidates_) {
    const int gain = std::exchange(gains_[change.variable * values_ + change.value], 0);
    const int score = gain - ledger_.loss(change.variable);
    if (score < best_score || steps_ < tabu_until_[change.variable]) continue;
    if (score > best_score) ties = 0;
    best_score = score;
    if (random_.below(++ties) == 0) best = change;
  }
  budget.spend(60 + 6 * candidates_.size());
  return best;
}

void OrbitSearch::raise_weights() {
  const auto is_plain = [&](int need) { return ledger_.weight(need) == OrbitLedger::kBaseWeight; };
  for (const int need : ledger_.unmet()) {
    if (is_plain(need)) raised_.push_back(need);
    if (ledger_.weight(need) < kMostWeight) ledger_.add_weight(need, 1);
  }
  if (++raises_ % kRaisesPerDecay != 0) return;
  for (const int need : raised_) ledger_.add_weight(need, -1);
  std::erase_if(raised_, is_plain);
}

Recipe OrbitSearch::finish(int columns, Budget& budget) {
  for (int variable = 0; variable < std::ssize(best_starters_); ++variable) {
    const int value = best_starters_[variable];
    if (ledger_.starters()[variable] != value) ledger_.set({variable, value}, budget);
  }
  return ledger_.finish(columns, budget);
}

}  // namespace tway::construct
