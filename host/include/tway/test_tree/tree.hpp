// A tree as runners see it: names, tags and parameters in words, with the user's types erased. It
// is a plain value, so pruning a copy leaves the suite whole.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "tway/test_tree/task.hpp"
#include "tway/testing/report.hpp"

namespace tway {

class Checks;

namespace detail::trees {

/// What a test leaves for its children. The state may refer to the environment, so it dies first.
struct Legacy {
  std::shared_ptr<void> environment;
  std::shared_ptr<void> state;
};

/// The user's code for one test.
struct Actions {
  /// Turns the parent's environment into this test's.
  void (*prepare)(Legacy&, const TestLoop&) = nullptr;
  /// Turns the parent's state into this test's.
  std::function<void(Legacy&, Checks&, std::size_t parameter, const TestLoop&)> body{};
  Legacy (*copy)(const Legacy&, const TestLoop&) = nullptr;  ///< null unless cloneable
  TestLoop loop{};                                           ///< a root's serves its whole tree
};

}  // namespace detail::trees

struct TestInfo {
  std::string name{};
  std::source_location where{};
  std::vector<std::string> tags{};
  /// A hash of the name that no sibling shares. Replay keys hold it.
  std::uint64_t label = 0;
  bool asynchronous = false;
  /// The test runs once for each. A test that takes no parameter has one, with no columns.
  std::vector<std::vector<Shown>> parameters{};
  detail::trees::Actions actions{};

  [[nodiscard]] bool has_tag(std::string_view tag) const;
  [[nodiscard]] bool cloneable() const { return actions.copy != nullptr; }
};

struct TestTree {
  std::shared_ptr<const TestInfo> test;
  std::vector<TestTree> children{};
  std::optional<std::size_t> only_parameter{};
  /// A test tagged `ignore` is reported as skipped, unless this is cleared.
  bool ignored = false;
};

struct TestSelection {
  enum class Ignored : std::uint8_t { kSkip, kInclude, kOnly };

  /// Each is part of a qualified name (`TREE` for a root, else `TREE::TEST`), or `[tag]`. A test is
  /// selected if it matches a filter, or there is none, and it matches no skip.
  std::vector<std::string> filters{};
  std::vector<std::string> skips{};
  bool exact = false;  ///< match whole names
  Ignored ignored = Ignored::kSkip;
  /// A replay key; empty means the variable TWAY_REPLAY. A key overrides all of the above.
  std::string replay{};
};

/// The tests that `keep` accepts, and their ancestors. Roots are at depth 0.
std::optional<TestTree> prune_tree(const TestTree& tree,
                                   const std::function<bool(const TestInfo&, int depth)>& keep);

/// Throws `Error` if a replay key is malformed, or is for a tree that no longer has its path.
std::vector<TestTree> select_trees(const std::vector<TestTree>& trees,
                                   const TestSelection& selection);

}  // namespace tway
