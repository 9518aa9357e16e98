// The runners that come with the library. They use only its public API, as a custom one would.
#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "tway/test_tree/run.hpp"
#include "tway/test_tree/tree.hpp"

namespace tway {

/// The exit status after a failed test, or a lost front end.
inline constexpr int kTreeFailureStatus = 101;
/// The exit status after a bad option, definition or replay key.
inline constexpr int kTreeUsageStatus = 2;

/// For use inside another framework's test. Throws `TestFailure` if a test fails, and `Error` if
/// none is selected.
std::vector<TreeResult> check_trees(const std::vector<TestTree>& trees,
                                    const TestSelection& selection = {},
                                    const TreeOptions& options = {});

/// The command line; `arguments` are without the program's name. Returns the exit status.
int trees_main(const std::vector<TestTree>& trees, const std::vector<std::string>& arguments,
               std::ostream& out, std::ostream& errors);

/// The most bytes in one command of a front end.
inline constexpr std::size_t kTreeCommandLimit = 1 << 20;

/// A line-by-line link to a front end. Lines have no line break at their end.
struct TreeChannel {
  std::function<std::optional<std::string>()> read;  ///< nothing once the link is lost
  std::function<bool(const std::string&)> write;     ///< false likewise; calls never overlap
};

/// The detached runner: obeys the front end's commands until it says to exit, and returns the exit
/// status. `threads` is the number of trees at a time; 0 means one for each core.
int serve_trees(const std::vector<TestTree>& trees, const TreeChannel& channel, int threads = 0);

/// Takes standard input and output away from the rest of the process, for good. What it prints from
/// now on goes to standard error, and what it reads is empty.
TreeChannel take_standard_streams();

}  // namespace tway
