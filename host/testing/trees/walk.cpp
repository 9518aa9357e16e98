// Runs one tree, depth first. There is one live state and environment: the result of the test that
// ran last. A test consumes its parent's, so a later sibling first gets it back: from the deepest
// stored copy on the path, or from nothing, by running the tests in between again.
#include <algorithm>
#include <mutex>

#include "testing/trees/paths.hpp"
#include "testing/trees/text.hpp"
#include "tway/test_tree/checks.hpp"
#include "tway/test_tree/run.hpp"

namespace tway {
namespace {

using Clock = std::chrono::steady_clock;
using Kind = TestEvent::Kind;
using Status = TestRecord::Status;
using detail::trees::Legacy;

/// Why a test cannot run.
using Obstacle = std::optional<std::string>;

/// A first parameter and the one after the last.
std::pair<std::size_t, std::size_t> parameters_of(const TestTree& tree) {
  if (tree.only_parameter) return {*tree.only_parameter, *tree.only_parameter + 1};
  return {0, tree.test->parameters.size()};
}

/// The runs of a test for one run of its parent, re-runs aside.
std::size_t branches_of(const TestTree& tree) {
  const auto [first, end] = parameters_of(tree);
  return tree.ignored ? 0 : end - first;
}

/// Whether the result of one run of this test is needed more than once.
bool is_reused(const TestTree& tree) {
  std::size_t uses = 0;
  for (const TestTree& child : tree.children) {
    uses += branches_of(child);
    if (uses > 1 || (!child.ignored && !child.test->cloneable() && is_reused(child))) return true;
  }
  return false;
}

class Walk {
 public:
  Walk(const TestTree& root, const TreeHooks& hooks) : hooks_(hooks), root_(root) {}

  TreeResult run() && {
    const auto start = Clock::now();
    visit(root_, std::nullopt);
    result_.elapsed = Clock::now() - start;
    if (hooks_.on_tree) hooks_.on_tree(result_);
    return std::move(result_);
  }

 private:
  /// One test and parameter on the path.
  struct Frame {
    const TestTree* tree = nullptr;
    std::size_t record = 0;
    std::size_t later_branches = 0;  ///< below it, not yet begun
    std::unique_ptr<Legacy> stored{};
    Obstacle lost{};  ///< set if the copy failed
  };

  void visit(const TestTree& tree, const Obstacle& inherited) {
    const auto [first, end] = parameters_of(tree);
    for (std::size_t parameter = first; parameter < end; ++parameter) {
      enter(tree, parameter);
      const Obstacle obstacle = run_first(inherited);
      for (const TestTree& child : tree.children) visit(child, obstacle);
      if (live_depth_ == path_.size()) live_.reset();
      frames_.pop_back();
      path_.pop_back();
    }
  }

  void enter(const TestTree& tree, std::size_t parameter) {
    const TestStep step{
        .test = tree.test, .depth = static_cast<int>(path_.size()), .parameter = parameter};
    std::string path = frames_.empty() ? "" : result_.tests[frames_.back().record].path + " > ";
    if (!frames_.empty() && !tree.ignored) --frames_.back().later_branches;
    path_.push_back(step);
    frames_.push_back({.tree = &tree, .record = result_.tests.size()});
    for (const TestTree& child : tree.children) frames_.back().later_branches += branches_of(child);
    result_.tests.push_back({.step = step, .path = path + detail::trees::title_of(step)});
  }

  /// Runs or skips the last test of the path. Returns what stands in the way of its children.
  Obstacle run_first(const Obstacle& inherited) {
    const std::size_t depth = path_.size() - 1;
    const TestTree& tree = *frames_.back().tree;
    Obstacle obstacle = inherited;
    if (!obstacle && tree.ignored) obstacle = name_at(depth) + " is ignored";
    if (!obstacle) obstacle = refusal(depth);
    if (!obstacle) obstacle = restore_parent();
    if (obstacle) {
      log(depth, {.kind = Kind::kSkipped, .text = *obstacle, .where = tree.test->where});
    } else {
      obstacle = execute(depth);
    }
    if (hooks_.on_test) hooks_.on_test(result_.tests.back());
    if (!obstacle && tree.test->cloneable() && is_reused(tree))
      frames_.back().stored = copy(depth, *live_);
    return obstacle;
  }

  /// Makes the result of the last test's parent the live one.
  Obstacle restore_parent() {
    const std::size_t wanted = path_.size() - 1;
    if (live_ && live_depth_ == wanted) return std::nullopt;
    live_.reset();
    std::size_t depth = wanted;
    while (depth > 0 && !frames_[depth - 1].stored && !frames_[depth - 1].lost) --depth;
    if (depth == 0) {
      live_ = std::make_unique<Legacy>();
    } else {
      Frame& source = frames_[depth - 1];
      if (source.lost) return source.lost;
      live_ = std::move(source.stored);
      if (is_needed_again(depth - 1)) source.stored = copy(depth - 1, *live_);
    }
    for (live_depth_ = depth; depth < wanted; ++depth) {
      ++path_[depth].rerun;
      Obstacle obstacle = refusal(depth);
      if (!obstacle) obstacle = execute(depth);
      if (obstacle) {
        live_.reset();
        return obstacle;
      }
    }
    return std::nullopt;
  }

  /// Whether a branch after the one now beginning will start from the copy at `depth`.
  [[nodiscard]] bool is_needed_again(std::size_t depth) const {
    const TestTree& last = *frames_.back().tree;
    return (!last.test->cloneable() && is_reused(last)) ||
           std::any_of(frames_.begin() + depth, frames_.end() - 1,
                       [](const Frame& frame) { return frame.later_branches > 0; });
  }

  Obstacle refusal(std::size_t depth) {
    if (!hooks_.filter || hooks_.filter(path_[depth])) return std::nullopt;
    return name_at(depth) + " was refused by the filter";
  }

  Obstacle execute(std::size_t depth) {
    const TestStep& step = path_[depth];
    const detail::trees::Actions& actions = step.test->actions;
    const auto start = Clock::now();
    std::mutex mutex;
    std::exception_ptr from_logger;
    bool passed = true;
    const auto sink = [&](TestEvent event) {
      const std::scoped_lock lock(mutex);
      passed = passed && event.passed;
      event.rerun = step.rerun;
      event.elapsed = Clock::now() - start;
      // Checks never throw, and the logger's fault is not the test's.
      try {
        log(depth, std::move(event));
      } catch (...) {
        from_logger = std::current_exception();
      }
    };
    sink({.kind = Kind::kStarted, .where = step.test->where});
    Checks checks(sink);
    const char* culprit = "making its environment";
    TestEvent end;
    try {
      actions.prepare(*live_, loop());
      culprit = "its body";
      actions.body(*live_, checks, step.parameter, loop());
      live_depth_ = depth + 1;
      end.passed = passed;
    } catch (...) {
      end = blame(culprit);
      live_.reset();
    }
    end.kind = Kind::kFinished;
    end.where = step.test->where;
    const Obstacle obstacle = obstacle_of(depth, end);
    sink(std::move(end));
    if (from_logger) std::rethrow_exception(from_logger);
    return obstacle;
  }

  /// Null if the copy throws, which loses the later branches but not the present one.
  std::unique_ptr<Legacy> copy(std::size_t depth, const Legacy& legacy) {
    const TestInfo& test = *path_[depth].test;
    const auto start = Clock::now();
    std::unique_ptr<Legacy> made;
    TestEvent event;
    try {
      made = std::make_unique<Legacy>(test.actions.copy(legacy, loop()));
    } catch (...) {
      event = blame("copying its result");
    }
    event.kind = Kind::kCopied;
    event.where = test.where;
    event.elapsed = Clock::now() - start;
    frames_[depth].lost = obstacle_of(depth, event);
    log(depth, std::move(event));
    return made;
  }

  static TestEvent blame(const std::string& culprit) {
    TestEvent event = detail::trees::caught();
    event.text = culprit + " threw";
    return event;
  }

  [[nodiscard]] Obstacle obstacle_of(std::size_t depth, const TestEvent& event) const {
    if (!event.thrown) return std::nullopt;
    return name_at(depth) + (path_[depth].rerun > 0 ? " failed on a re-run: " : " failed: ") +
           event.text + ": " + event.detail;
  }

  void log(std::size_t depth, TestEvent event) {
    TestRecord& record = result_.tests[frames_[depth].record];
    const bool first_run = event.rerun == 0 && event.kind != Kind::kCopied;
    if (event.kind == Kind::kSkipped) record.status = Status::kSkipped;
    if (is_news(event, record)) {
      // Only the branches below a test bring about its re-runs and copies.
      if (record.key.empty())
        record.key = detail::trees::key_of(std::span(path_).first(depth + 1), !first_run);
      record.status = Status::kFailed;
      record.failures.push_back(event);
    }
    if (hooks_.logger) hooks_.logger(path_[depth], event);
    if (first_run && event.kind != Kind::kStarted) record.events.push_back(std::move(event));
  }

  /// Whether to record a failure. Once one run has failed, its re-runs add only a first throw.
  static bool is_news(const TestEvent& event, const TestRecord& record) {
    const bool sums_up = (event.kind == Kind::kFinished && !event.thrown) ||
                         (event.kind == Kind::kMatrixEnded && event.row > 0);
    if (event.passed || sums_up) return false;
    if (event.rerun == 0 || record.failures.empty()) return true;
    const TestEvent& last = record.failures.back();
    return last.rerun == event.rerun || (event.kind == Kind::kFinished && last.kind != event.kind);
  }

  [[nodiscard]] std::string name_at(std::size_t depth) const {
    return show_text(path_[depth].test->name);
  }
  [[nodiscard]] const TestLoop& loop() const { return root_.test->actions.loop; }

  const TreeHooks& hooks_;
  const TestTree& root_;
  TreeResult result_;
  std::vector<TestStep> path_;
  std::vector<Frame> frames_;  ///< one for each step of `path_`
  std::unique_ptr<Legacy> live_;
  std::size_t live_depth_ = 0;  ///< how many tests of the path have made `live_`
};

}  // namespace

std::size_t TreeResult::count(Status status) const {
  return std::ranges::count(tests, status, &TestRecord::status);
}

TreeResult run_tree(const TestTree& tree, const TreeHooks& hooks) {
  return Walk(tree, hooks).run();
}

}  // namespace tway
