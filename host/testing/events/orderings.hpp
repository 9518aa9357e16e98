// Tracks which orderings of events have occurred, as a trie of those up to the strength.
//
// A run keeps the shorter orderings that it holds so far in a list, and each event a cursor into
// that list. An event extends only the orderings past its cursor, so a run does each ordering's
// work once, and a step costs nothing when its run has nothing new to give.
#pragma once

#include <cstdint>
#include <vector>

#include "tway/events/simulation.hpp"

namespace tway::detail::events {

class OrderingTracker {
 public:
  explicit OrderingTracker(int strength);

  /// Makes room for so many kinds of event. Throws `Error` if they have too many orderings.
  void widen(std::size_t events);
  void start_run();
  void add(EventId event);
  /// Whether the event, coming now, would end an ordering that no run has had.
  bool is_novel(EventId event);

  [[nodiscard]] std::vector<bool> occurred() const;

 private:
  using NodeId = std::uint32_t;

  struct Node {
    int length = 0;
    /// For each event, 0 if it has never followed. Orderings of full length have no node of their
    /// own, and any other number stands for them.
    std::vector<NodeId> next{};
  };

  struct Cursors {
    std::size_t extended = 0;
    std::size_t known = 0;  ///< the orderings before this one have been followed by the event
  };

  [[nodiscard]] NodeId next(NodeId node, EventId event) const;
  void list(NodeId node, int length, std::vector<bool>& occurred) const;

  int strength_;
  std::vector<Node> nodes_{Node{}};
  std::vector<NodeId> in_run_;
  std::vector<Cursors> cursors_;
};

}  // namespace tway::detail::events
