#include "testing/picks/enumeration.hpp"

namespace tway::detail::picks {
namespace {

constexpr std::size_t kMostQueued = std::size_t{1} << 24;

}  // namespace

Enumeration::Step Enumeration::next(const Builder& build, Picker& picker) {
  if (next_ == queue_.size()) return Step::kEnd;
  const std::uint32_t index = next_++;
  const Node node = queue_[index];
  Picks script(node.position + 1);
  for (std::uint32_t i = index; i != 0; i = queue_[i].parent)
    script[queue_[i].position] = queue_[i].pick;

  source_.load(script);
  const bool built = try_build(build, picker, source_);

  const Picks& limits = source_.limits();
  for (auto position = static_cast<std::uint32_t>(limits.size()); position-- > node.position;) {
    const Node child = position == node.position ? Node{node.parent, position, node.pick + 1}
                                                 : Node{index, position, 1};
    if (child.pick > limits[position]) continue;
    is_whole_ = is_whole_ && queue_.size() < kMostQueued;
    if (is_whole_) queue_.push_back(child);
  }
  return built ? Step::kBuilt : Step::kRejected;
}

}  // namespace tway::detail::picks
