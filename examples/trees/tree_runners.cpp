// An asynchronous tree, run standalone and then by a runner of our own.
#include <deque>
#include <functional>
#include <iostream>
#include <string>
#include <tway/test_tree.hpp>

namespace {

/// A service with callbacks, which answers only as its event loop turns.
class Echo {
 public:
  void send(const std::string& text, const std::function<void(std::string)>& on_answer) {
    pending_.emplace_back([text, on_answer] { on_answer(text); });
  }
  void run_one() {
    const std::function<void()> next = std::move(pending_.front());
    pending_.pop_front();
    next();
  }

 private:
  std::deque<std::function<void()>> pending_;
};

bool run_examples() {
  Echo echo;
  tway::TestSuite suite;
  // [async]
  const auto greeted =
      suite.given("a greeting is sent", [&](tway::Checks&) -> tway::TestTask<std::string> {
        const tway::TestReply<std::string> answer;
        echo.send("hello", answer);
        co_return co_await answer;
      });
  greeted.driven_by([&] { echo.run_one(); });
  greeted.when("the answer is read", [](tway::Checks& then, const std::string& answer) {
    then("answer", answer).eq("hello");
  });
  // [/async]

  // [standalone]
  suite.run();
  // [/standalone]

  // [runner]
  const tway::TreeHooks hooks{
      .filter = [](const tway::TestStep& step) { return !step.test->has_tag("slow"); },
      .logger =
          [](const tway::TestStep& step, const tway::TestEvent& event) {
            if (event.kind == tway::TestEvent::Kind::kFinished)
              std::cout << (event.passed ? "ok " : "not ok ") << step.test->name << '\n';
          }};
  bool passed = true;
  for (const tway::TestTree& tree : suite.trees()) passed &= tway::run_tree(tree, hooks).passed();
  // [/runner]
  return passed;
}

}  // namespace

int main() try { return run_examples() ? 0 : 1; } catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
