#include <algorithm>
#include <catch2/generators/catch_generators.hpp>
#include <deque>
#include <latch>
#include <memory>
#include <random>
#include <thread>

#include "support.hpp"

namespace tway::test {
namespace {

/// What ran, and a chance to make it go wrong.
struct Diary {
  std::string text;
  std::string fails_at;  ///< what is about to be written
  int spared = 0;        ///< how many times that goes well first
  bool throws = true;

  bool write(const std::string& word) {
    text += (text.empty() ? "" : " ") + word;
    if (word != fails_at || spared-- != 0) return true;
    if (throws) throw std::runtime_error("boom");
    return false;
  }
};

/// The tests that have made a state.
struct Trail {
  Diary* diary;
  std::string names{};

  [[nodiscard]] Trail clone() const {
    diary->write('+' + names.substr(names.find_last_not_of("12"), 1));
    return *this;
  }
};

struct Shape {
  bool clone_r = false;
  bool clone_a = false;
  bool parameters = false;
  std::string a_tag = "plain";
};

/// R has children A and B, and A has X and Y. Each checks that it sees its ancestors alone.
TestSuite make_suite(Diary& diary, const Shape& shape) {
  const auto step = [&diary](const std::string& name, const std::string& ancestors) {
    return [&diary, name, ancestors](Checks& then, Trail trail) {
      then.that("it goes well", diary.write(name));
      then.that("the trail is right", trail.names == ancestors || trail.names == ancestors + '1' ||
                                          trail.names == ancestors + '2');
      trail.names += name;
      return trail;
    };
  };
  TestSuite suite;
  const auto r =
      suite.given("R", [=, &diary](Checks& then) { return step("R", "")(then, {&diary}); });
  const auto with_parameter = [=](Checks& then, Trail trail, int n) {
    return step('A' + std::to_string(n), "R")(then, std::move(trail));
  };
  const auto a = shape.parameters ? r.when("A", std::vector{1, 2}, with_parameter)
                                  : r.when("A", step("A", "R"));
  a.tag(shape.a_tag).when("X", step("X", "RA"));
  a.when("Y", step("Y", "RA"));
  r.when("B", step("B", "R"));
  if (shape.clone_r) r.cloneable();
  if (shape.clone_a) a.cloneable();
  return suite;
}

TEST_CASE("trees run in the eight orders, with one report") {
  const auto [shape, order] = GENERATE(table<Shape, std::string>({
      {{false, false, false}, "R A X R A Y R B"},
      {{true, false, false}, "R +R A X +R A Y B"},
      {{false, true, false}, "R A +A X Y R B"},
      {{true, true, false}, "R +R A +A X Y B"},
      {{false, false, true}, "R A1 X R A1 Y R A2 X R A2 Y R B"},
      {{true, false, true}, "R +R A1 X +R A1 Y +R A2 X +R A2 Y B"},
      {{false, true, true}, "R A1 +A X Y R A2 +A X Y R B"},
      {{true, true, true}, "R +R A1 +A X Y +R A2 +A X Y B"},
  }));
  Diary diary;
  const TreeResult result = run_only(make_suite(diary, shape));
  CHECK(diary.text == order);
  CHECK(statuses(result) == (shape.parameters ? "R A X Y A X Y B" : "R A X Y B"));
  const TreeResult plain = run_only(make_suite(diary, {.parameters = shape.parameters}));
  CHECK(tree_report(result, false) == tree_report(plain, false));
}

TEST_CASE("a cloneable test is copied for the parameters of its only leaf") {
  Diary diary;
  TestSuite suite;
  suite.given("R", [&](Checks&) { return diary.write("R"), Trail{&diary, "R"}; })
      .cloneable()
      .when("A", std::vector{"1", "2", "3"},
            [&](Checks&, Trail&, const char* n) { diary.write(n); });
  suite.run();
  CHECK(diary.text == "R +R 1 +R 2 3");
}

TEST_CASE("failures spread as the table says, and always fail the run") {
  struct Fault {
    Diary diary;
    Shape shape;
    std::string statuses;
    std::string summary;
  };
  auto [diary, shape, expected, summary] = GENERATE(values<Fault>({
      {{"", "A", 0, false}, {}, "R !A X Y B", "4 passed, 1 failed, 0 skipped"},
      {{"", "A", 0}, {}, "R !A ?X ?Y B", "R > A > Y\n  \"A\" failed: its body threw: boom"},
      {{"", "A", 1}, {}, "R !A X ?Y B", "\"A\" failed on a re-run: its body threw: boom"},
      {{"", "A", 1, false}, {}, "R !A X Y B", "it goes well, on re-run 1"},
      {{"", "R", 1}, {}, "!R A X ?Y B", "its body threw, on re-run 1: boom"},
      {{"", "+A", 0}, {.clone_a = true}, "R !A X ?Y B", "copying its result threw: boom"},
      {{"", "+R", 0}, {.clone_r = true}, "!R A X ?Y ?B", "2 passed, 1 failed, 2 skipped"},
      {{"", "+R", 1}, {.clone_r = true}, "!R A X Y ?B", "copying its result threw: boom"},
  }));
  const int spared = diary.spared;
  const TestSuite suite = make_suite(diary, shape);
  const TreeResult result = run_only(suite);
  CHECK(statuses(result) == expected);
  CHECK(!result.passed());
  CHECK_THAT(tree_summary({&result, 1}), ContainsSubstring(summary));

  diary.spared = spared;
  const auto failed =
      std::ranges::find(result.tests, TestRecord::Status::kFailed, &TestRecord::status);
  CHECK_THROWS_AS(suite.run({.replay = failed->key}), TestFailure);
}

TEST_CASE("ignored and refused tests skip their subtrees, and pass the run") {
  const bool by_tag = GENERATE(false, true);
  Diary diary;
  const auto filter = [&](const TestStep& step) { return by_tag || step.test->name != "A"; };
  const TreeResult result =
      run_only(make_suite(diary, {.a_tag = by_tag ? "ignore" : "plain"}), {.filter = filter});
  CHECK(statuses(result) == "R ?A ?X ?Y B");
  CHECK(diary.text == "R B");
  CHECK(result.passed());
  CHECK_THAT(result.tests[2].events.back().text, ContainsSubstring("\"A\""));
}

TEST_CASE("the filter and the logger see re-runs") {
  Diary diary;
  std::string asked;
  std::string started;
  const auto word = [](const TestStep& step) {
    return step.test->name + show(step.depth) +
           (step.values().empty() ? "" : '=' + step.values()[0].value) +
           std::string(step.rerun, '\'') + ' ';
  };
  const TreeResult result = run_only(make_suite(diary, {.clone_r = true, .parameters = true}),
                                     {.filter =
                                          [&](const TestStep& step) {
                                            asked += word(step);
                                            return step.parameter == 0 || step.rerun == 0;
                                          },
                                      .logger =
                                          [&](const TestStep& step, const TestEvent& event) {
                                            if (event.kind == TestEvent::Kind::kStarted)
                                              started += word(step);
                                          }});
  CHECK(asked == "R0 A1=1 X2 Y2 A1=1' A1=2 X2 Y2 A1=2' B1 ");
  CHECK(started == "R0 A1=1 X2 A1=1' Y2 A1=2 X2 B1 ");
  CHECK(statuses(result) == "R A X Y A X ?Y B");

  const auto broken = [](const TestStep&, const TestEvent& event) {
    if (event.kind == TestEvent::Kind::kCheck) throw std::length_error("the log is full");
  };
  CHECK_THROWS_AS(make_suite(diary, {}).run({}, {.threads = 2, .hooks = {.logger = broken}}),
                  std::length_error);
}

/// Grows a random tree, and counts the runs and copies that it should take.
struct Gardener {
  using Path = std::vector<int>;
  std::mt19937 random;
  int next_name = 0;

  struct Cost {
    int uses = 0;  ///< of the parent's result
    int runs = 0;
    int copies = 0;
  };

  Cost grow(const TestNode<Path>& parent, Path ancestors) {
    const int name = next_name++;
    const int rows = 1 + static_cast<int>(random() % 3 == 0);
    const auto node = parent.when(show(name), Path(rows), [=](Checks& then, Path path, int) {
      then("path", path).eq(ancestors);
      path.push_back(name);
      return path;
    });
    ancestors.push_back(name);
    Cost below;
    for (auto children = ancestors.size() < 4 ? random() % 4 : 0; children > 0; --children) {
      const Cost child = grow(node, ancestors);
      below = {below.uses + child.uses, below.runs + child.runs, below.copies + child.copies};
    }
    if (random() % 8 == 0) return node.tag("ignore"), Cost{};
    int own_runs = std::max(below.uses, 1);
    if (random() % 2 == 0) {
      node.cloneable();
      below.copies += std::exchange(own_runs, 1) - 1;
    }
    return {rows * own_runs, rows * (own_runs + below.runs), rows * below.copies};
  }
};

TEST_CASE("random trees keep siblings apart, with no run or copy to spare") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    TestSuite suite;
    const auto root = suite.given("root", [](Checks&) { return Gardener::Path(); });
    const Gardener::Cost expected = Gardener{std::mt19937(seed)}.grow(root, {});
    Gardener::Cost seen;
    const TreeResult result =
        run_only(suite, {.logger = [&](const TestStep& step, const TestEvent& event) {
                   if (event.kind == TestEvent::Kind::kStarted)
                     ++(step.depth == 0 ? seen.uses : seen.runs);
                   if (event.kind == TestEvent::Kind::kCopied) ++seen.copies;
                 }});
    REQUIRE(result.passed());
    REQUIRE(seen.uses == std::max(expected.uses, 1));
    REQUIRE(seen.runs == expected.runs);
    REQUIRE(seen.copies == expected.copies);
  }
}

struct Server {
  std::shared_ptr<int> requests = std::make_shared<int>(0);
  [[nodiscard]] Server clone() const { return {std::make_shared<int>(*requests)}; }
};

/// It can be neither copied nor moved.
struct Client {
  using Base = Server;
  explicit Client(Server base) : server(std::move(base)) {}
  Client(const Client&) = delete;
  Server server;
};

struct Unreachable {
  using Base = Server;
  static Unreachable create(const Server&) { throw std::runtime_error("no route"); }
};

template <class Node, class Environment>
constexpr bool kCanFollow =
    requires(Node node, void (*body)(Checks&, Environment&)) { node.when("", body); };

TEST_CASE("environments are kept, transformed, cloned and destroyed") {
  using Watch = std::weak_ptr<int>;
  TestSuite suite;
  const auto root = suite.given("root", [](Checks&, Server& server) { ++*server.requests; });
  if (GENERATE(false, true)) root.cloneable();
  const auto kept = root.when("kept", [](Checks& then, Server& server) {
    then("requests", ++*server.requests).eq(2);
    return Watch(server.requests);
  });
  kept.when<Client>("transformed", [](Checks& then, const Watch& watch, auto& client) {
    then("requests", ++*client.server.requests).eq(3);
    then.that("it is the same server", watch.lock() == client.server.requests);
  });
  kept.when("destroyed",
            [](Checks& then, const Watch& watch) { then.that("it is gone", watch.expired()); })
      .when("fresh",
            [](Checks& then, Server& server) { then("requests", *server.requests).eq(0); });
  root.when("broken", [](Checks&, Unreachable&) {}).when("below", [](Checks&) {});
  root.when("sibling",
            [](Checks& then, const Server& server) { then("requests", *server.requests).eq(1); });

  const TreeResult result = run_only(suite);
  CHECK(statuses(result) == "root kept transformed destroyed fresh !broken ?below sibling");
  CHECK_THAT(tree_summary({&result, 1}),
             ContainsSubstring("making its environment threw: no route"));

  STATIC_CHECK(kCanFollow<TestNode<void, Server>, Client>);
  STATIC_CHECK(!kCanFollow<TestNode<void, void>, Client>);
  STATIC_CHECK(!kCanFollow<TestNode<void, Client>, Server>);
  STATIC_CHECK(!kCanFollow<TestNode<void, Client>, Unreachable>);
}

TEST_CASE("a state need not be copyable, and dies before its environment") {
  std::string deaths;
  const auto mourned = [&](char name) {
    return std::shared_ptr<int>(nullptr, [&deaths, name](int*) { deaths += name; });
  };
  TestSuite suite;
  const auto root = suite.given("root", [&](Checks&, Server& server) {
    server.requests = mourned('e');
    return std::make_unique<std::shared_ptr<int>>(mourned('s'));
  });
  root.when<Server>("moves", [](Checks&, auto state, Server&) { return state; });
  root.when<Server>("throws", [](Checks&, auto&, Server&) { throw 1; });
  CHECK(statuses(run_only(suite)) == "root moves !throws");
  CHECK(deaths == "sese");
}

/// Made and cloned by coroutines.
struct Remote {
  int generation = 0;
  static TestTask<Remote> create() { co_return Remote{1}; }
  [[nodiscard]] TestTask<Remote> clone() const { co_return Remote{generation + 1}; }
};

TEST_CASE("asynchronous tests wait for other threads, or turn an event loop") {
  const bool threaded = GENERATE(false, true);
  std::deque<std::function<void()>> queue;
  std::vector<std::jthread> threads;
  const auto later = [&](int value) -> TestTask<int> {
    const TestReply<int> reply;
    if (threaded) {
      threads.emplace_back(reply, value);
    } else {
      queue.emplace_back([=] { reply(value); });
    }
    co_return co_await reply;
  };
  TestSuite suite;
  const auto root = suite.given("root", [&](Checks&, Remote&) { return later(7); }).cloneable();
  if (!threaded) {
    root.driven_by([&] {
      std::exchange(queue.front(), {})();
      queue.pop_front();
    });
  }
  root.when("checks", std::vector{1, 2},
            [&](Checks& then, const int& state, Remote& remote, const int& n) -> TestTask<> {
              const int answer = co_await later(state);
              then("sum", answer + remote.generation).eq(state + n);
              const auto is_odd = [&](int value) -> TestTask<bool> {
                co_return co_await later(value) % 2 == 1;
              };
              co_await then.that("it is odd", [&] { return is_odd(state); });
              const std::vector rows{1, n};
              co_await then.matrix("they are odd", rows, is_odd);
            });
  root.when("throws", [&](Checks&, int) -> TestTask<> {
    co_await later(0);
    throw std::runtime_error("late");
  });
  root.when("plain", [](Checks& then, int state) { then("state", state).eq(7); });

  const TreeResult result = run_only(suite);
  CHECK(statuses(result) == "root checks !checks !throws plain");
  CHECK(result.tests[2].failures.size() == 1);
  CHECK(result.tests[3].failures.at(0).detail == "late");
  CHECK(result.tests[0].step.test->asynchronous);
}

TEST_CASE("tasks that never suspend do not deepen the stack, and run once") {
  const auto one = []() -> TestTask<int> { co_return 1; };
  const auto many = [&]() -> TestTask<int> {
    int sum = 0;
    for (int i = 0; i < 100'000; ++i) sum += co_await one();
    co_return sum;
  };
  TestTask<int> task = many();
  CHECK(task.get() == 100'000);
  CHECK_THROWS_AS(task.get(), Error);
}

TEST_CASE("trees run at the same time, and their results stay in order") {
  std::latch all_running(3);
  TestSuite suite;
  for (const char* name : {"c", "a", "b"})
    suite.given(name, [&](Checks&) { all_running.arrive_and_wait(); });
  std::string order;
  for (const TreeResult& result : suite.run({}, {.threads = 3})) order += statuses(result);
  CHECK(order == "abc");
}

TEST_CASE("bad definitions are refused before anything runs") {
  Diary diary;
  const auto body = [&](Checks&) { diary.write("ran"); };
  TestSuite suite;
  const auto root = suite.given("root", body);
  const auto child = root.when("child", body);
  const std::string problem = GENERATE("same name", "no name", "empty list", "no root");
  if (problem == "same name") root.when("child", body);
  if (problem == "no name") root.when("", body);
  if (problem == "empty list") root.when("other", std::vector<int>(), [](Checks&, int) {});
  if (problem == "no root") child.driven_by([] {});
  CHECK_THROWS_WITH(suite.run(),
                    ContainsSubstring(problem) && ContainsSubstring("execution_test.cpp"));
  CHECK(diary.text.empty());
}

TEST_CASE("children run in the order of their lines, not of their registration") {
  TestSuite suite;
  const auto root = suite.given("root", [](Checks&) {});
  const auto add_first = [&] { root.when("z", [](Checks&) {}); };
  root.when("a", [](Checks&) {});
  add_first();
  CHECK(statuses(run_only(suite)) == "root z a");
}

}  // namespace
}  // namespace tway::test
