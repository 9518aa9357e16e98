#include "factory/unfolding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tway/error.hpp"

namespace tway::detail::factory {
namespace {

constexpr std::size_t kMostParts = 200'000;

void check_parts(std::size_t parts) {
  if (parts <= kMostParts) return;
  throw Error(Error::Kind::kTooLarge,
              fmt::format("the tree unfolds to more than {} factories; if it has deferrals, lower "
                          "their budget",
                          kMostParts));
}

}  // namespace

Unfolding::Unfolding(NodePtr root) {
  const int budget = root->budget == kUnlimited ? 0 : root->budget;
  add_place(std::move(root), budget, 0, 0);
}

Unfolding::Place* Unfolding::add_place(NodePtr node, int budget, int opened, int nesting) {
  check_parts(places_.size() + 1);
  check_nesting(nesting);
  budget = std::min(budget, node->budget);
  places_.push_back(
      {.node = std::move(node), .budget = budget, .opened = opened, .nesting = nesting});
  Place& place = places_.back();
  for (const NodePtr& child : place.node->children)
    place.children.push_back(add_place(child, budget, opened, nesting + 1));
  return &place;
}

/// Null if the budget does not allow it.
Unfolding::Place* Unfolding::open(Place& deferral) {
  if (deferral.opened >= deferral.budget) return nullptr;
  if (deferral.children.empty()) {
    deferral.children.push_back(add_place(deferral.node->open(), deferral.budget,
                                          deferral.opened + 1, deferral.nesting + 1));
  }
  return deferral.children.front();
}

bool Unfolding::reaches(int depth) { return reaches(places_.front(), depth); }

bool Unfolding::reaches(Place& place, int depth) {
  if (depth == 0) return true;
  if (place.node->kind == Node::Kind::kDeferral) {
    Place* const inner = open(place);
    return inner != nullptr && reaches(*inner, depth - 1);
  }
  return std::ranges::any_of(place.children, [&](Place* child) { return reaches(*child, depth); });
}

const Unfolding::Shape* Unfolding::shape(Place& place, int depth) {
  if (depth > 0 && place.node->is_leaf()) return nullptr;
  if (const auto known = place.shapes.find(depth); known != place.shapes.end())
    return known->second;
  return place.shapes[depth] = find_shape(place, depth);
}

const Unfolding::Shape* Unfolding::find_shape(Place& place, int depth) {
  const Node& node = *place.node;
  if (node.kind == Node::Kind::kSynthesis) return synthesis_shape(place, depth);
  Shape made{.part = {.node = &node, .zero_cost = node.zero_cost}};
  if (node.is_leaf()) {
    made.strength = 1;
    return node.level_count == 0 ? nullptr : keep(std::move(made));
  }
  if (node.kind == Node::Kind::kDeferral && (depth-- == 0 || open(place) == nullptr))
    return nullptr;
  made.part.kind = Part::Kind::kAlternatives;
  for (int position = 0; Place* const child : place.children)
    add_child(made, position++, shape(*child, depth));
  return made.children.empty() ? nullptr : keep(std::move(made));
}

/// One synthesis for each way to give the children depths of which the greatest is `depth`.
const Unfolding::Shape* Unfolding::synthesis_shape(Place& place, int depth) {
  const auto deepest = [&](Place* child) { return shape(*child, depth); };
  if (std::ranges::none_of(place.children, deepest)) return nullptr;
  const std::size_t count = place.children.size();
  std::vector<std::vector<const Shape*>> shallow(count);
  for (std::size_t child = 0; child < count; ++child) {
    for (int less = 0; less < depth; ++less) {
      if (const Shape* found = shape(*place.children[child], less)) shallow[child].push_back(found);
    }
  }
  std::vector<std::vector<const Shape*>> options = shallow;
  for (std::size_t child = 0; child < count; ++child) {
    if (const Shape* found = deepest(place.children[child])) options[child].push_back(found);
    if (options[child].empty()) return nullptr;
  }

  const Part part{
      .kind = Part::Kind::kSynthesis, .node = place.node.get(), .zero_cost = place.node->zero_cost};
  Shape ways{
      .part = {.kind = Part::Kind::kAlternatives, .node = &blank_, .zero_cost = part.zero_cost}};
  // `first` is the first child of full depth.
  for (std::size_t first = 0; first < count; ++first) {
    if (const Shape* found = deepest(place.children[first])) {
      options[first] = {found};
      std::vector<std::size_t> taken(count);
      for (std::size_t carried = 0; carried < count;) {
        Shape way{.part = part};
        for (std::size_t child = 0; child < count; ++child)
          add_child(way, static_cast<int>(child), options[child][taken[child]]);
        add_child(ways, static_cast<int>(ways.children.size()), keep(std::move(way)));
        for (carried = 0; carried < count && ++taken[carried] == options[carried].size();)
          taken[carried++] = 0;
      }
    }
    options[first] = shallow[first];
    if (options[first].empty()) break;
  }
  return ways.children.size() == 1 ? ways.children.front().second : keep(std::move(ways));
}

void Unfolding::add_child(Shape& shape, int position, const Shape* child) {
  if (child == nullptr) return;
  check_parts(shape.parts += child->parts);
  shape.children.emplace_back(position, child);
  shape.strength = shape.part.kind == Part::Kind::kSynthesis
                       ? shape.strength + child->strength
                       : std::max(shape.strength, child->strength);
}

const Unfolding::Shape* Unfolding::keep(Shape shape) {
  shape.strength = std::min(shape.strength, shape.part.node->cap);
  return &shapes_.emplace_back(std::move(shape));
}

void Unfolding::flatten(const Shape& shape, int parent, int position, std::vector<Part>& parts) {
  const auto index = static_cast<int>(parts.size());
  Part& part = parts.emplace_back(shape.part);
  part.parent = parent;
  part.position = position;
  for (const auto& [its_position, child] : shape.children)
    flatten(*child, index, its_position, parts);
}

std::optional<Wave> Unfolding::wave(int depth) {
  const Shape* const root = shape(places_.front(), depth);
  if (root == nullptr) return std::nullopt;
  std::vector<Part> parts;
  flatten(*root, -1, 0, parts);
  return Wave(depth, std::move(parts));
}

int Unfolding::max_strength() {
  int strength = 0;
  for (int depth = 0; reaches(depth); ++depth) {
    if (const Shape* root = shape(places_.front(), depth))
      strength = std::max(strength, root->strength);
  }
  return strength;
}

int max_strength_of(const NodePtr& node) { return Unfolding(node).max_strength(); }

}  // namespace tway::detail::factory
