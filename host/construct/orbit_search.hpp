// Tabu search on the starters of one symmetry. A step makes the change with the best gain minus
// loss, among all that would meet an unmet need. Needs that stay unmet gain weight.
#pragma once

#include <cstdint>
#include <vector>

#include "construct/orbit_ledger.hpp"

namespace tway::construct {

class OrbitSearch {
 public:
  OrbitSearch(const Symmetry& symmetry, int starters, Random random, Budget& budget);

  /// Runs until every need is met, or the budget or the search is exhausted. Returns the fewest
  /// unmet needs so far.
  std::int64_t run(Budget& budget);
  /// Whether it has taken so many steps, for so few variables, that more are unlikely to help.
  [[nodiscard]] bool is_exhausted() const { return steps_ >= most_steps_; }
  /// A covering array from the best starters so far, if the budget can patch them.
  Recipe finish(int columns, Budget& budget);

 private:
  OrbitLedger::Change best_change(Budget& budget);
  void raise_weights();

  Random random_;
  OrbitLedger ledger_;
  int values_;
  std::int64_t fewest_unmet_;
  std::vector<int> best_starters_;
  std::int64_t most_steps_;
  std::int64_t steps_ = 0;
  std::int64_t raises_ = 0;
  std::vector<std::int64_t> tabu_until_;
  std::vector<int> raised_;
  /// For each variable and value. All 0 between steps.
  std::vector<int> gains_;
  std::vector<OrbitLedger::Change> candidates_;
};

}  // namespace tway::construct
