// Which tests run: pruning, selection by name and tag, and replay keys.
#include "testing/trees/paths.hpp"

#include <algorithm>

#include "tway/error.hpp"

namespace tway {
namespace {

using Keep = std::function<bool(const TestInfo&, int depth)>;

std::optional<TestTree> pruned(const TestTree& tree, const Keep& keep, int depth) {
  TestTree kept{.test = tree.test, .only_parameter = tree.only_parameter, .ignored = tree.ignored};
  for (const TestTree& child : tree.children) {
    if (auto branch = pruned(child, keep, depth + 1)) kept.children.push_back(std::move(*branch));
  }
  if (kept.children.empty() && !keep(*tree.test, depth)) return std::nullopt;
  return kept;
}

void include_ignored(TestTree& tree) {
  tree.ignored = false;
  for (TestTree& child : tree.children) include_ignored(child);
}

bool is_selected(const TestInfo& test, const std::string& name, const TestSelection& selection) {
  const auto matches = [&](std::string_view filter) {
    if (filter.starts_with('[') && filter.ends_with(']'))
      return test.has_tag(filter.substr(1, filter.size() - 2));
    return selection.exact ? name == filter : name.find(filter) != std::string::npos;
  };
  return (selection.filters.empty() || std::ranges::any_of(selection.filters, matches)) &&
         std::ranges::none_of(selection.skips, matches) &&
         (selection.ignored != TestSelection::Ignored::kOnly || test.has_tag("ignore"));
}

/// The one of `siblings` that `path` starts at, cut down to that path.
std::optional<TestTree> follow(const std::vector<TestTree>& siblings,
                               std::span<const std::uint64_t> path, bool whole) {
  if (path.size() < 2) return std::nullopt;
  const auto tree = std::ranges::find(siblings, path[0],
                                      [](const TestTree& sibling) { return sibling.test->label; });
  if (tree == siblings.end() || path[1] >= tree->test->parameters.size()) return std::nullopt;
  TestTree kept{.test = tree->test, .only_parameter = path[1]};
  if (path.size() > 2) {
    auto rest = follow(tree->children, path.subspan(2), whole);
    if (!rest) return std::nullopt;
    kept.children.push_back(std::move(*rest));
  } else if (whole) {
    kept.children = tree->children;
  }
  return kept;
}

std::optional<TestTree> replayed(const std::vector<TestTree>& trees, std::string_view given) {
  for (const TestTree& tree : trees) {
    const auto key = key_to_replay(ReplayKey::Kind::kTree, subject_of(tree.test->name, {}), given);
    if (!key) continue;
    const std::span numbers = key->numbers;
    if (!numbers.empty()) {
      if (auto path = follow(trees, numbers.subspan(1), numbers[0] != 0)) return path;
    }
    throw Error(Error::Kind::kBadInput, "the replay key " + to_string(*key) +
                                            " names no test; was one renamed or removed?");
  }
  return std::nullopt;
}

}  // namespace

std::string detail::trees::key_of(std::span<const TestStep> path, bool whole) {
  ReplayKey key{.kind = ReplayKey::Kind::kTree,
                .subject = subject_of(path.front().test->name, {}),
                .numbers = {whole ? 1U : 0U}};
  for (const TestStep& step : path) {
    key.numbers.push_back(step.test->label);
    key.numbers.push_back(step.parameter);
  }
  return to_string(key);
}

bool TestInfo::has_tag(std::string_view tag) const {
  return std::ranges::find(tags, tag) != tags.end();
}

std::optional<TestTree> prune_tree(const TestTree& tree, const Keep& keep) {
  return pruned(tree, keep, 0);
}

std::vector<TestTree> select_trees(const std::vector<TestTree>& trees,
                                   const TestSelection& selection) {
  if (auto path = replayed(trees, selection.replay)) return {std::move(*path)};
  std::vector<TestTree> selected;
  for (const TestTree& tree : trees) {
    auto kept = prune_tree(tree, [&](const TestInfo& test, int depth) {
      return is_selected(test, tree.test->name + (depth == 0 ? "" : "::" + test.name), selection);
    });
    if (!kept) continue;
    if (selection.ignored != TestSelection::Ignored::kSkip) include_ignored(*kept);
    selected.push_back(std::move(*kept));
  }
  return selected;
}

}  // namespace tway
