#include "factory/node.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tway/error.hpp"
#include "tway/factory/permutation.hpp"
#include "tway/testing/show.hpp"

namespace tway::detail::factory {
namespace {

constexpr int kDeepestNesting = 2'000;
// 10! is more values than a model may have.
constexpr std::size_t kMostPermutedItems = 9;

NodePtr finished(Node node) {
  for (const NodePtr& child : node.children)
    node.nesting = std::max(node.nesting, child->nesting + 1);
  check_nesting(node.nesting);
  return std::make_shared<const Node>(std::move(node));
}

NodePtr leaf_node(Node::Kind kind, Levels levels) {
  const auto count = static_cast<int>(levels.values.size());
  return finished({.kind = kind,
                   .level_count = count,
                   .levels = std::make_shared<const Levels>(std::move(levels))});
}

NodePtr modified(const NodePtr& original, const std::function<void(Node&)>& change) {
  auto node = std::make_shared<Node>(*original);
  node->is_modified = true;
  change(*node);
  return node;
}

int not_negative(int number, std::string_view what) {
  if (number >= 0) return number;
  throw Error(Error::Kind::kBadInput, fmt::format("{} of {} is below 0", what, number));
}

}  // namespace

void check_nesting(int nesting) {
  if (nesting <= kDeepestNesting) return;
  throw Error(Error::Kind::kTooLarge,
              fmt::format("factories are nested more than {} deep", kDeepestNesting));
}

AnyValue Node::level(int index) const {
  if (kind == Kind::kOrders) return AnyValue(Permutation(ordered_items, index));
  return levels->copy(levels->values[index]);
}

std::string Node::show_level(int index) const {
  if (kind == Kind::kOrders) return show(Permutation(ordered_items, index));
  std::string text = levels->show(levels->values[index]);
  return text == "?" ? fmt::format("level {}", index) : text;
}

NodePtr variable(Levels levels) { return leaf_node(Node::Kind::kVariable, std::move(levels)); }

NodePtr singleton(Levels level) { return leaf_node(Node::Kind::kSingleton, std::move(level)); }

NodePtr orders(std::size_t items) {
  if (items > kMostPermutedItems) {
    throw Error(Error::Kind::kTooLarge, fmt::format("at most {} factories can be permuted, not {}",
                                                    kMostPermutedItems, items));
  }
  int count = 1;
  for (int factor = 2; factor <= static_cast<int>(items); ++factor) count *= factor;
  return finished({.kind = Node::Kind::kOrders,
                   .level_count = count,
                   .ordered_items = items,
                   .name = "order",
                   .zero_cost = true});
}

NodePtr synthesis(std::vector<NodePtr> children, Synthesize make, bool untyped) {
  if (children.empty()) {
    if (untyped) throw Error(Error::Kind::kBadInput, "an untyped synthesis needs a child");
    return variable({});
  }
  return finished(
      {.kind = Node::Kind::kSynthesis, .children = std::move(children), .make = std::move(make)});
}

NodePtr interleaving(std::vector<NodePtr> children) {
  if (children.empty()) throw Error(Error::Kind::kBadInput, "one_of needs an alternative");
  return finished({.kind = Node::Kind::kInterleaving, .children = std::move(children)});
}

NodePtr deferral(std::function<NodePtr()> open) {
  return finished({.kind = Node::Kind::kDeferral, .open = std::move(open)});
}

NodePtr mapped(const NodePtr& node, Synthesize make) {
  NodePtr child =
      node->zero_cost ? modified(node, [](Node& inner) { inner.zero_cost = false; }) : node;
  return finished({.kind = Node::Kind::kSynthesis,
                   .children = {std::move(child)},
                   .make = std::move(make),
                   .is_modified = node->zero_cost || node->budget != kUnlimited,
                   .budget = node->budget,
                   .zero_cost = node->zero_cost});
}

NodePtr extended(const NodePtr& node, NodePtr child, Synthesize call) {
  if (node->kind != Node::Kind::kSynthesis || node->is_modified)
    return synthesis({node, std::move(child)}, std::move(call));
  std::vector<NodePtr> children = node->children;
  children.push_back(std::move(child));
  return finished({.kind = Node::Kind::kSynthesis,
                   .nesting = node->nesting + 1,
                   .children = std::move(children),
                   .make = [node, call = std::move(call)](std::vector<AnyValue>& parts) {
                     AnyValue argument = std::move(parts.back());
                     parts.pop_back();
                     std::vector<AnyValue> pair;
                     pair.push_back(node->make(parts));
                     pair.push_back(std::move(argument));
                     return call(pair);
                   }});
}

NodePtr with_name(const NodePtr& node, std::string name) {
  return modified(node, [&](Node& copy) { copy.name = std::move(name); });
}

NodePtr with_cap(const NodePtr& node, int strength) {
  return modified(node, [&](Node& copy) { copy.cap = not_negative(strength, "a cap"); });
}

NodePtr with_zero_cost(const NodePtr& node) {
  return modified(node, [](Node& copy) { copy.zero_cost = true; });
}

NodePtr with_budget(const NodePtr& node, int deferrals) {
  // `kUnlimited` stands for none.
  const int budget = std::min(not_negative(deferrals, "a deferral budget"), kUnlimited - 1);
  return modified(node, [&](Node& copy) { copy.budget = budget; });
}

NodePtr with_tag(const NodePtr& node, AnyValue tag) {
  return modified(node, [&](Node& copy) { copy.tag = std::make_shared<AnyValue>(std::move(tag)); });
}

NodePtr with_filter(const NodePtr& node, Filter accepts) {
  return modified(node, [&](Node& copy) { copy.filters.push_back(std::move(accepts)); });
}

NodePtr with_tag_filter(const NodePtr& node, TagMatcher matches, TagFilter accepts) {
  return modified(node, [&](Node& copy) {
    copy.tagged_filters.push_back({.matches = std::move(matches), .accepts = std::move(accepts)});
  });
}

NodePtr with_auto_filter(const NodePtr& node) {
  return modified(node, [](Node& copy) { copy.auto_filter = true; });
}

std::string_view name_of(const NodePtr& node) { return node->name; }

}  // namespace tway::detail::factory
