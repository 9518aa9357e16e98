// What `RowScorer` runs. While few tuples are missing it lists them for the score kernel; while
// many are, it scans each candidate's tuples instead, and needs no memory for them.
#pragma once

#include <optional>
#include <vector>

#include "engine/missing_list.hpp"
#include "tway/score.hpp"

namespace tway {

class Scorer {
 public:
  Scorer(const Model& model, kernels::Executor& executor);

  void add(Row row);
  std::vector<RowScore> score(const Array& candidates);

  /// The two ways to count each candidate's new tuples. The second can find them too many.
  std::vector<kernels::Count> tally(const Grid& candidates, int rows);
  std::optional<std::vector<kernels::Count>> score_by_list(Grid& candidates);

  [[nodiscard]] Grid to_grid(const Array& rows) const;

 private:
  void add_scores(Grid& candidates, const Literal* tuples, std::size_t count, int width);

  Problem problem_;
  std::size_t known_forbidden_ = problem_.constraints.forbidden().size();  ///< those in the masks
  Census census_;
  Workspace workspace_;
  Grid covered_;
  MissingList missing_;
  std::optional<std::vector<Literal>> list_;  ///< of missing tuples, until a row is added
  kernels::Buffer<Literal> literals_{workspace_.executor()};
  kernels::Buffer<kernels::Count> counts_{workspace_.executor()};
};

}  // namespace tway
