// The untyped tree behind every `Factory`. The templates only wrap and unwrap values, so that all
// the logic is compiled once, in the library.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tway/factory/any_value.hpp"
#include "tway/factory/assignment.hpp"

namespace tway::detail::factory {

struct Node;
using NodePtr = std::shared_ptr<const Node>;

/// Gets one value for each child, and may move from them.
using Synthesize = std::function<AnyValue(std::vector<AnyValue>&)>;
using Filter = std::function<bool(const Assignment&)>;
using TagMatcher = std::function<bool(const AnyValue&)>;
using TagFilter = std::function<bool(const std::vector<Tagged<AnyValue>>&)>;

struct Levels {
  std::vector<AnyValue> values;
  AnyValue (*copy)(const AnyValue&);
  std::string (*show)(const AnyValue&);
};

NodePtr variable(Levels levels);
NodePtr singleton(Levels level);
/// A hidden variable of zero cost, whose levels are the `Permutation`s of so many items.
NodePtr orders(std::size_t items);
/// With no children it is an error if `untyped`, and otherwise has no cases.
NodePtr synthesis(std::vector<NodePtr> children, Synthesize make, bool untyped = false);
NodePtr interleaving(std::vector<NodePtr> children);
NodePtr deferral(std::function<NodePtr()> open);

/// A synthesis of one child that takes over the child's zero cost and budget.
NodePtr mapped(const NodePtr& node, Synthesize make);
/// Like a synthesis of the two, but `child` joins the children of `node` if that is a synthesis
/// with no modifiers.
NodePtr extended(const NodePtr& node, NodePtr child, Synthesize call);

NodePtr with_name(const NodePtr& node, std::string name);
NodePtr with_cap(const NodePtr& node, int strength);
NodePtr with_zero_cost(const NodePtr& node);
NodePtr with_budget(const NodePtr& node, int deferrals);
NodePtr with_tag(const NodePtr& node, AnyValue tag);
NodePtr with_filter(const NodePtr& node, Filter accepts);
NodePtr with_tag_filter(const NodePtr& node, TagMatcher matches, TagFilter accepts);
NodePtr with_auto_filter(const NodePtr& node);

int max_strength_of(const NodePtr& node);
/// Empty if it has none.
std::string_view name_of(const NodePtr& node);

}  // namespace tway::detail::factory
