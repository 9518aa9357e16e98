#include "factory/wave.hpp"

#include <algorithm>

#include "tway/error.hpp"

namespace tway::detail::factory {

int Part::choice_count() const {
  if (kind == Kind::kLeaf) return node->level_count;
  return kind == Kind::kSynthesis ? 1 : static_cast<int>(children.size());
}

bool has_picks(const Choices& choices, std::span<const Pick> picks) {
  return std::ranges::all_of(picks, [&](Pick pick) { return choices[pick.part] == pick.choice; });
}

Wave::Wave(int depth, std::vector<Part> parts) : depth_(depth), parts_(std::move(parts)) {
  const auto count = static_cast<int>(parts_.size());
  for (int index = 0, leaves = 0; index < count; ++index) {
    Part& part = parts_[index];
    const Node& node = *part.node;
    part.leaves_before = leaves;
    if (node.is_leaf() && node.kind != Node::Kind::kOrders) ++leaves;
    if (part.parent >= 0) {
      Part& parent = parts_[part.parent];
      part.place = static_cast<int>(parent.children.size());
      part.guarded = parent.guarded;
      parent.children.push_back(index);
    }
    if (node.auto_filter && !std::exchange(part.guarded, true)) guards_.push_back(index);
    if (!node.filters.empty() || !node.tagged_filters.empty()) filtered_.push_back(index);
  }
  for (int index = count; index-- > 0;) {
    Part& part = parts_[index];
    part.end = part.children.empty() ? index + 1 : parts_[part.children.back()].end;
    if (part.kind == Part::Kind::kSynthesis) part.width = 0;
    part.has_strength_modifiers = part.node->cap != kUnlimited;
    for (const int child : part.children) {
      part.has_strength_modifiers |=
          parts_[child].zero_cost || parts_[child].has_strength_modifiers;
      const int width = parts_[child].width;
      part.width =
          part.kind == Part::Kind::kSynthesis ? part.width + width : std::max(part.width, width);
    }
  }
  const Choices none = path_to(0);
  if (!std::ranges::all_of(filtered_, [&](int part) { return filters_accept(part, none); })) {
    throw Error(Error::Kind::kBadInput,
                "a filter rejects the empty assignment; it must accept a partial assignment unless "
                "every way to complete it is unwanted");
  }
}

Choices Wave::path_to(int part) const {
  Choices choices(parts_.size(), kUnset);
  pin({.part = part, .choice = 0}, choices);
  choices[part] = kUnset;
  return choices;
}

bool Wave::pin(Pick pick, Choices& choices) const {
  while (choices[pick.part] == kUnset) {
    choices[pick.part] = pick.choice;
    const Part& part = parts_[pick.part];
    if (part.parent < 0) return true;
    const bool is_alternative = parts_[part.parent].kind == Part::Kind::kAlternatives;
    pick = {.part = part.parent, .choice = is_alternative ? part.place : 0};
  }
  return choices[pick.part] == pick.choice;
}

void Wave::complete(int part, Choices& choices, const std::function<int(int)>& choose) const {
  const Part& here = parts_[part];
  if (choices[part] == kUnset) choices[part] = here.choice_count() == 1 ? 0 : choose(part);
  if (here.kind == Part::Kind::kAlternatives) {
    complete(here.children[choices[part]], choices, choose);
  } else {
    for (const int child : here.children) complete(child, choices, choose);
  }
}

Assignment Wave::assignment(int part, const Choices& choices) const {
  std::vector<Assignment::Level> levels;
  levels.reserve(parts_[part].width);
  for (int index = part; index < parts_[part].end;) {
    const Part& inner = parts_[index];
    const int choice = choices[index];
    index = choice == kUnset ? inner.end : index + 1;
    if (choice == kUnset || inner.node->kind != Node::Kind::kVariable) continue;
    levels.push_back({.leaf = inner.leaves_before - parts_[part].leaves_before,
                      .name = inner.node->name,
                      .index = choice,
                      .value = &inner.node->levels->values[choice]});
  }
  return Assignment(std::move(levels));
}

void Wave::add_tagged(int part, const Choices& choices, const TagMatcher& matches,
                      std::vector<Tagged<AnyValue>>& entries) const {
  for (const int child : parts_[part].children) add_tagged(child, choices, matches, entries);
  const AnyValue* const tag = parts_[part].node->tag.get();
  if (tag != nullptr && matches(*tag))
    entries.push_back({.tag = *tag, .levels = assignment(part, choices)});
}

bool Wave::filters_accept(int part, const Choices& choices) const {
  const Node& node = *parts_[part].node;
  const Assignment levels = node.filters.empty() ? Assignment() : assignment(part, choices);
  return std::ranges::all_of(node.filters,
                             [&](const Filter& accepts) { return accepts(levels); }) &&
         std::ranges::all_of(node.tagged_filters, [&](const Node::TaggedFilter& filter) {
           std::vector<Tagged<AnyValue>> entries;
           add_tagged(part, choices, filter.matches, entries);
           return filter.accepts(entries);
         });
}

bool Wave::all_filters_accept(const Choices& choices) const {
  return std::ranges::all_of(filtered_, [&](int part) {
    return choices[part] == kUnset || filters_accept(part, choices);
  });
}

AnyValue Wave::build(int part, const Choices& choices, int& busy) const {
  const Part& here = parts_[part];
  if (here.kind == Part::Kind::kAlternatives)
    return build(here.children[choices[part]], choices, busy);
  std::vector<AnyValue> arguments;
  arguments.reserve(here.children.size());
  for (const int child : here.children) arguments.push_back(build(child, choices, busy));
  busy = part;
  return here.kind == Part::Kind::kLeaf ? here.node->level(choices[part])
                                        : here.node->make(arguments);
}

AnyValue Wave::build(int part, const Choices& choices) const {
  int busy = part;
  return build(part, choices, busy);
}

Wave::Attempt Wave::try_build(int part, const Choices& choices) const {
  int busy = part;
  try {
    return {.value = build(part, choices, busy)};
  } catch (...) {
    if (!parts_[busy].guarded) throw;
    return {.thrower = busy};
  }
}

}  // namespace tway::detail::factory
