// The vectors that one unit could give one column, each with the weight of the sets that it would
// leave uncovered. A move may change some of the coordinates that the unit's blocks share, and one
// more in each block. For any choice of the former, a set's hyperplane fixes the latter, so a set
// costs one step for each such choice.
#pragma once

#include <array>
#include <vector>

#include "construct/budget.hpp"
#include "construct/family.hpp"

namespace tway::construct {

class FamilyMoves {
 public:
  FamilyMoves(Family& family, const Arithmetic& field, int unit);

  /// About what one call of `count` costs.
  static Cost cost(const FamilyLayout& layout, const Unit& unit);

  /// Chooses the coordinates that may change, and forgets all sets.
  void open(int column, Random& random);
  /// Takes a set that starts with the column, and that no other unit covers.
  void count(const ColumnSet& set, int weight);

  /// The weight left uncovered, for each move.
  [[nodiscard]] const std::vector<int>& penalties() const { return penalties_; }
  /// The move that changes nothing.
  [[nodiscard]] int current() const { return current_; }
  /// Makes the move, and appends the sets that it leaves uncovered.
  void apply(int move, std::vector<ColumnSet>& uncovered);

 private:
  struct Counted {
    ColumnSet set;
    std::array<Vector, 2> normals;
  };

  void solve(int twin, const Vector& form);
  [[nodiscard]] int radix(int coordinate) const { return coordinate == 0 ? 2 : field_.order(); }
  Vector& vector(int twin) { return family_.vectors[first_block_ + twin][column_]; }

  Family& family_;
  const Arithmetic& field_;
  int strength_;
  Unit unit_;
  int first_block_ = 0;
  int column_ = 0;
  /// The shared coordinates that may change, lowest digit of a choice first.
  std::vector<int> open_;
  int choices_ = 0;
  std::array<int, 2> own_{};
  int current_ = 0;
  std::vector<int> penalties_;
  /// For each block and choice, the own coordinate that lies on the hyperplane, as from `root`.
  std::array<std::vector<Element>, 2> roots_;
  std::vector<Counted> counted_;
};

}  // namespace tway::construct
