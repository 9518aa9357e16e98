// The cases of one wave. Alternatives at the top of the tree can share no case, so each is a model
// of its own for the engine. Their rows are then shuffled together.
#pragma once

#include <deque>
#include <vector>

#include "factory/columns.hpp"
#include "tway/factory/cases.hpp"

namespace tway::detail::factory {

/// Its parts point to each other, so it stays where it is made.
class CoveredWave {
 public:
  CoveredWave(Wave wave, int strength, const CaseOptions& options);
  CoveredWave(const CoveredWave&) = delete;
  CoveredWave& operator=(const CoveredWave&) = delete;

  [[nodiscard]] const Wave& wave() const { return wave_; }
  [[nodiscard]] std::size_t size() const { return order_.size(); }
  [[nodiscard]] Choices choices(std::size_t index) const;

 private:
  struct Piece {
    Columns columns;
    Array rows{};
  };
  struct Entry {
    const Piece* piece;
    std::size_t row;
  };

  void cover(int part, int strength, CaseOptions& options);

  Wave wave_;
  std::deque<Piece> pieces_;
  std::vector<Entry> order_;
};

}  // namespace tway::detail::factory
