// A list, in an executor's memory, of tuples that no row holds.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/census.hpp"
#include "engine/workspace.hpp"

namespace tway {

class MissingList {
 public:
  explicit MissingList(Workspace& workspace) : workspace_(workspace) {}

  /// Empties the list, and makes room for at least `tuples` from up to `scans` scans.
  void reset(std::size_t tuples, int scans);
  /// Adds the tuples of a scan. Those that find no room are counted and lost.
  void add(const kernels::Scan& scan);
  /// Lists fewer from the next `reset` on: about `tuples`, where the last scans found `kept()`.
  kernels::Word thin_to(double tuples);
  void set_sample(kernels::Word sample) { sample_ = sample; }

  [[nodiscard]] bool is_sample() const { return sample_ != ~kernels::Word{0}; }
  [[nodiscard]] bool overflowed() const { return counts_.slots > capacity_; }
  /// Of the missing tuples, the share that is listed.
  [[nodiscard]] double share() const { return static_cast<double>(sample_) / 0x1p64; }
  [[nodiscard]] std::size_t kept() const { return counts_.kept; }
  /// Places in use. Some hold `kFree`, and how many depends on the executor.
  [[nodiscard]] std::size_t slots() const { return counts_.slots; }
  [[nodiscard]] Literal* data() const { return tuples_.data(); }

  /// The tuples on the host, padded, one after the other, in a fixed order.
  std::vector<Literal> sorted();

  /// All missing tuples of a term, or of all terms (-1); a sample if they are more than `most`.
  std::vector<Literal> find_all(const Problem& problem, const Census& census, Grid& grid, int term,
                                std::size_t most);

 private:
  Workspace& workspace_;
  kernels::Buffer<Literal> tuples_{workspace_.executor()};
  kernels::Buffer<kernels::CollectCounts> device_counts_{workspace_.executor()};
  kernels::CollectCounts counts_{};
  std::size_t capacity_ = 0;
  kernels::Word sample_ = ~kernels::Word{0}, salt_ = 0;
};

/// The tuples that the grid lacks and `is_wanted`, as `kernels::Records`; nothing if a term lacks
/// more than `most`.
std::optional<std::vector<int>> find_gaps(const Problem& problem, const Census& census,
                                          Workspace& workspace, Grid& grid, std::size_t most,
                                          const std::function<bool(const Literal*)>& is_wanted);

/// Takes the tuples whose literals all have a flag in `held` off a list. The others keep their
/// order.
void remove_held(std::vector<Literal>& list, int width, const std::vector<std::uint8_t>& held);

}  // namespace tway
