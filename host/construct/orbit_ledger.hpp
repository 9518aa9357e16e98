// What a few starter rows cover under a symmetry. It holds the rows that the group on columns makes
// of them, and looks at one column set from each orbit of sets. A *need* is such a set with a class
// of tuples under the group on values; it has a count of the rows that meet it. A *variable* is a
// cell of a starter, and its *loss* is the weight of the needs that only one of its rows meets.
// Changing a variable visits about C(k - 1, t - 1) needs, and a need takes 7 bytes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "construct/budget.hpp"
#include "construct/orbits.hpp"

namespace tway::construct {

class OrbitLedger {
 public:
  static constexpr int kLargestStrength = 8;
  static constexpr int kMostRows = UINT16_MAX;
  static constexpr int kBaseWeight = 10;
  static constexpr Cost kVisitCost = 13;

  struct Change {
    int variable;
    int value;
  };

  /// The starters are random. The symmetry must outlive the ledger.
  OrbitLedger(const Symmetry& symmetry, int starters, Random& random, Budget& budget);

  /// About what the constructor costs.
  static Cost set_up_cost(const Symmetry& symmetry, int starters);

  [[nodiscard]] const std::vector<int>& starters() const { return starters_; }
  [[nodiscard]] const std::vector<int>& unmet() const { return unmet_; }
  [[nodiscard]] int loss(int variable) const { return losses_[variable]; }
  [[nodiscard]] int weight(int need) const { return weights_[need]; }

  /// Returns the change in the unmet weight.
  int set(Change change, Budget& budget);
  void add_weight(int need, int amount);
  /// The changes of one variable that would meet the need. They last until the next call.
  std::span<const Change> fixes(int need, Budget& budget);

  /// The developed array, with new rows for the unmet needs if the budget allows.
  Recipe finish(int columns, Budget& budget) const;

 private:
  struct Tally {
    std::uint16_t count = 0;
    /// The XOR of the rows that meet the need, so the row itself if there is one.
    std::uint16_t rows = 0;
  };

  void fill_cells(Random& random);
  void count_all(const Budget& budget);
  template <int kStrength>
  int change_cell(int row, int column, int value);
  void add_loss(int set, int row, int amount);
  /// A starter's value, as the shift shows it in that column.
  [[nodiscard]] int turned(int shift, int column, int value) const;

  const Symmetry& symmetry_;
  Shape shape_;
  Orbits orbits_;
  std::vector<Permutation> turns_;
  int rows_;
  std::vector<int> starters_;
  /// Row after row. Row r is starter r / shifts under shift r % shifts.
  std::vector<std::uint8_t> cells_;
  /// The same, column after column.
  std::vector<std::uint8_t> by_column_;
  /// The variable behind each of `cells_`.
  std::vector<int> variables_;

  std::vector<Tally> tallies_;
  std::vector<std::uint16_t> weights_;
  std::vector<bool> listed_;
  std::vector<int> unmet_;
  std::vector<int> losses_;
  std::vector<std::uint8_t> mismatches_;
  std::vector<Change> fixes_;
};

}  // namespace tway::construct
