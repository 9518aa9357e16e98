// From a factory to its waves. Wave d holds the cases whose longest chain of opened deferrals is
// exactly d. A deferral is opened at most once in each place, when a wave first needs it.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "factory/wave.hpp"

namespace tway::detail::factory {

/// Waves point into it. Its calls throw `Error` when the tree grows past the limit.
class Unfolding {
 public:
  explicit Unfolding(NodePtr root);

  /// If not, neither this wave nor a later one has cases.
  bool reaches(int depth);
  /// Nothing if the wave is empty.
  std::optional<Wave> wave(int depth);
  int max_strength();

 private:
  /// The part of a wave that one place gives at one depth.
  struct Shape {
    Part part;
    std::vector<std::pair<int, const Shape*>> children{};  ///< each with its position
    std::size_t parts = 1;
    int strength = 0;
  };
  /// One use of a node.
  struct Place {
    NodePtr node;
    int budget;
    int opened;  ///< deferrals above it
    int nesting;
    std::vector<Place*> children{};
    std::map<int, const Shape*> shapes{};  ///< by depth; null where there are no cases
  };

  Place* add_place(NodePtr node, int budget, int opened, int nesting);
  Place* open(Place& deferral);
  bool reaches(Place& place, int depth);
  const Shape* shape(Place& place, int depth);
  const Shape* find_shape(Place& place, int depth);
  const Shape* synthesis_shape(Place& place, int depth);
  const Shape* keep(Shape shape);
  static void add_child(Shape& shape, int position, const Shape* child);
  static void flatten(const Shape& shape, int parent, int position, std::vector<Part>& parts);

  Node blank_;
  std::deque<Place> places_;
  std::deque<Shape> shapes_;
};

}  // namespace tway::detail::factory
