// A problem as an executor sees it, with the working memory of the scan.
#pragma once

#include <optional>
#include <span>

#include "engine/grid.hpp"
#include "engine/problem.hpp"
#include "kernels/executor.hpp"

namespace tway {

class Workspace {
 public:
  /// A GPU has thousands of workers. Where their working memory would pass the limit, fewer run.
  Workspace(const Problem& problem, kernels::Executor& executor,
            std::optional<double> most_space_bytes = {});

  [[nodiscard]] kernels::Executor& executor() const { return executor_; }
  [[nodiscard]] const kernels::Goal& goal() const { return goal_; }
  [[nodiscard]] const kernels::Masks& masks() const { return masks_; }
  /// After the problem's masks have changed.
  void load_masks();

  /// The grid's planes where the kernels can use them. On the host they are the grid's own.
  kernels::Planes load_planes(Grid& grid);

  /// Room for `workers` to scan `rows` rows, over all values or over the cells of one row. It
  /// stays valid until the next call, or the next `scan`.
  kernels::ScanSpace space(int rows, bool all_values, int workers);
  [[nodiscard]] double space_bytes(int rows, bool all_values, int workers) const;

  kernels::Scan scan(kernels::Planes planes, int rows, std::span<const kernels::ScanJob> jobs,
                     double cost, int max_workers = 1 << 20);

 private:
  [[nodiscard]] kernels::ScanSpace shape(int rows, bool all_values, int workers) const;

  const Problem& problem_;
  kernels::Executor& executor_;
  double most_space_bytes_;
  kernels::Buffer<Literal> first_{executor_};
  kernels::Buffer<int> column_of_{executor_}, uses_begin_{executor_}, trie_begin_{executor_},
      ints_{executor_};
  kernels::Buffer<kernels::TermSpan> terms_{executor_};
  kernels::Buffer<kernels::FactorSpan> factors_{executor_};
  kernels::Buffer<kernels::Member> members_{executor_};
  kernels::Buffer<std::uint8_t> wanted_{executor_};
  kernels::Buffer<kernels::Use> uses_{executor_};
  kernels::Buffer<kernels::MaskSpan> spans_{executor_};
  kernels::Buffer<kernels::TrieNode> trie_{executor_};
  kernels::Buffer<kernels::Word> excluded_{executor_}, planes_{executor_}, words_{executor_};
  kernels::Buffer<kernels::ScanJob> jobs_{executor_};
  kernels::Goal goal_;
  kernels::Masks masks_{};
};

}  // namespace tway
