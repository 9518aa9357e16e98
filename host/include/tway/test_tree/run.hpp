// Running trees. A run is a stream of events, re-runs included; a result is that stream folded into
// one record for each test and parameter.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <source_location>
#include <string>
#include <vector>

#include "tway/test_tree/tree.hpp"
#include "tway/testing/report.hpp"

namespace tway {

/// One execution of a test.
struct TestStep {
  std::shared_ptr<const TestInfo> test{};
  int depth = 0;
  std::size_t parameter = 0;
  int rerun = 0;  ///< 0 the first time

  [[nodiscard]] const std::vector<Shown>& values() const { return test->parameters[parameter]; }
};

struct TestEvent {
  enum class Kind : std::uint8_t {
    kStarted,
    kCheck,
    kMatrixBegun,
    kRow,
    kMatrixEnded,
    kFinished,
    kCopied,  ///< the test's state and environment
    kSkipped,
  };

  Kind kind = Kind::kStarted;
  bool passed = true;
  /// The sentence of a check, matrix or row; what it was that threw; or the reason for a skip.
  std::string text{};
  std::string detail{};  ///< of a failure
  std::source_location where{};
  std::size_t row = 0;
  std::vector<Shown> cells{};  ///< of a row
  std::exception_ptr thrown{};
  int rerun = 0;                       ///< of the execution that it belongs to
  std::chrono::nanoseconds elapsed{};  ///< since that execution, or the copy, began
};

struct TestRecord {
  enum class Status : std::uint8_t { kPassed, kFailed, kSkipped };

  TestStep step{};
  std::string path{};  ///< the names and parameters from the root down
  Status status = Status::kPassed;
  std::vector<TestEvent> events{};    ///< of the first execution; the last one finishes or skips it
  std::vector<TestEvent> failures{};  ///< also those of re-runs and copies
  std::string key{};                  ///< replays the first failure
};

struct TreeResult {
  std::vector<TestRecord> tests{};  ///< depth first; never empty
  std::chrono::nanoseconds elapsed{};

  [[nodiscard]] std::size_t count(TestRecord::Status status) const;
  [[nodiscard]] bool passed() const { return count(TestRecord::Status::kFailed) == 0; }
};

/// Calls for one tree never overlap. Calls for parallel trees do.
struct TreeHooks {
  /// Asked before every execution. False skips the test and what depends on that execution.
  std::function<bool(const TestStep&)> filter{};
  std::function<void(const TestStep&, const TestEvent&)> logger{};
  /// Gets each test as its first execution ends, or it is skipped.
  std::function<void(const TestRecord&)> on_test{};
  std::function<void(const TreeResult&)> on_tree{};
};

struct TreeOptions {
  int threads = 1;         ///< trees at a time; 1 is the calling thread, 0 one for each core
  bool fail_fast = false;  ///< start no further tree after a failure
  TreeHooks hooks{};
};

/// Failures are in the result. Only an exception from a hook passes through.
TreeResult run_tree(const TestTree& tree, const TreeHooks& hooks = {});

/// The results of the trees that ran, in the order of `trees`.
std::vector<TreeResult> run_trees(const std::vector<TestTree>& trees,
                                  const TreeOptions& options = {});

}  // namespace tway
