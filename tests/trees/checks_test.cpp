#include <algorithm>
#include <memory>
#include <ranges>
#include <set>
#include <tway/factory.hpp>
#include <tway/generate.hpp>

#include "support.hpp"

namespace tway::test {
namespace {

TreeResult run_body(const std::function<void(Checks&)>& body) {
  TestSuite suite;
  suite.given("a test", body);
  return run_only(suite);
}

/// Each check's sentence, and its detail if it failed.
std::string outcomes(const std::function<void(Checks&)>& body) {
  std::string text;
  const TreeResult result = run_body(body);
  for (const TestEvent& event : result.tests[0].events) {
    if (event.kind == TestEvent::Kind::kFinished && !event.thrown) continue;
    text += event.text + (event.passed ? "" : " FAILS " + event.detail) + '\n';
  }
  return text;
}

struct Touchy {
  bool operator==(const Touchy&) const { throw std::runtime_error("do not compare"); }
};

TEST_CASE("value checks word themselves, and never throw") {
  CHECK(outcomes([](Checks& then) {
          const std::string text = "text";
          CHECK(then("n", 2).eq(2));
          CHECK(!then("n", 2).ne(2));
          then("size", text.size()).gt(-1);
          then("size", text.size()).lt(4);
          then("x", 0.5).le(0.5);
          then("c", 'a').ge('b');
          then("text", text.c_str()).eq("text");
          then("list", std::vector{1, 2}).eq({1, 3});
          then("touchy", Touchy()).eq({});
        }) == R"(n is equal to 2
n is not equal to 2 FAILS it is 2
size is greater than -1
size is less than 4 FAILS it is 4
x is at most 0.5
c is at least "b" FAILS it is "a"
text is equal to "text"
list is equal to [1, 3] FAILS it is [1, 2]
touchy can be checked FAILS do not compare
)");
}

struct Expected {
  std::string problem;
  [[nodiscard]] bool has_value() const { return problem.empty(); }
  [[nodiscard]] std::string error() const { return problem; }
};

TEST_CASE("a statement fails by false, an error or a throw") {
  const auto denied = std::make_error_code(std::errc::permission_denied);
  CHECK(outcomes([&](Checks& then) {
          then.that("true", true);
          then.that("void", [] {});
          then.that("no code", [] { return std::error_code(); });
          then.that("value", [] { return Expected(); });
          then.that("false", [] { return false; });
          then.that("code", [&] { return denied; });
          then.that("error", [] { return Expected{"bad"}; });
          then.that("throw", [] { throw std::runtime_error("boom"); });
        }) == "true\nvoid\nno code\nvalue\nfalse FAILS \ncode FAILS " + denied.message() +
                  "\nerror FAILS \"bad\"\nthrow FAILS boom\n");
}

struct Size {
  int width;
  int height;
  [[nodiscard]] std::vector<Shown> columns() const {
    return {{"w", show(width) + " cm"}, {"h", show(height)}};
  }
};

TEST_CASE("the report says Given, When, Then and And, with custom checks and tables") {
  const auto contains_5 = [](const auto& list) {
    return list.report(list.name() + " contains 5", std::ranges::count(list.value(), 5) > 0);
  };
  TestSuite suite;
  const auto root = suite.given("cart_is_created", test_rows("items", {2}),
                                [](Checks& then, int items) { then("total", 5 * items).eq(10); });
  root.when("CouponIsAppliedByHTTPCall", [&](Checks& then) {
    then("total", 9).eq(8);
    then("coupons", std::vector{5}).meets(contains_5);
    const std::vector<std::pair<std::string, int>> words{{"né", 2}, {"three", 5}, {"", 0}};
    then.matrix("lengths agree", test_rows({"word", "bytes"}, words),
                [](const auto& row) { return std::ssize(row.first) == row.second; });
  });
  root.when("a refund is issued", std::vector<Size>{{1, 2}}, [](Checks&, Size) {}).tag("ignore");
  root.when("it\nthrows up", [](Checks&) { throw std::runtime_error("boom"); });
  TreeResult result = run_only(suite);
  for (TestRecord& test : result.tests) test.events.back().elapsed *= 0;
  result.tests[0].events.back().elapsed = std::chrono::microseconds(12);
  result.tests[1].events.back().elapsed = std::chrono::nanoseconds(3100);
  CHECK('\n' + tree_report(result) == R"(
 | 0.012ms|Given cart is created
 |        |With items=2
 |       -|  Then total is equal to 10
 | 3.100μs|  When coupon is applied by http call
!|       -|    Then total is equal to 8
 |       -|    And coupons contains 5
!|       -|    And lengths agree
 |        |         word  bytes
!|       -|         "né"      2
 |       -|      "three"      5
 |       -|           ""      0
?| 0.000ns|  When a refund is issued
 |        |  With w=1 cm, h=2
!| 0.000ns|  When it\x0athrows up
)");
  CHECK_THAT(tree_summary({&result, 1}),
             ContainsSubstring("checks_test.cpp:") &&
                 ContainsSubstring(": total is equal to 8: it is 9\n") &&
                 ContainsSubstring(": lengths agree, row 0 (word=\"né\", bytes=2)\n"));
}

TEST_CASE("a matrix goes on past a failing row, and fails without rows") {
  std::vector<int> tried;
  const TreeResult result = run_body([&](Checks& then) {
    then.matrix("small", std::views::iota(0, 4), [&](int n) {
      tried.push_back(n);
      if (n == 1) throw std::runtime_error("one");
      return n != 2;
    });
    then.matrix("vacuous", std::vector<int>(), [](int) {});
  });
  CHECK(tried == std::vector{0, 1, 2, 3});
  const std::vector<TestEvent>& failures = result.tests[0].failures;
  REQUIRE(failures.size() == 3);
  CHECK(failures[0].row == 1);
  CHECK(failures[0].detail == "one");
  CHECK(failures[1].row == 2);
  CHECK(failures[2].detail == "the matrix has no rows");
}

TEST_CASE("nested parameters multiply, and columns can be given") {
  std::string seen;
  const auto doubled = [](int n) { return std::vector<Shown>{{"twice", show(2 * n)}}; };
  std::vector<std::unique_ptr<int>> owners;
  for (const int n : {3, 4}) owners.push_back(std::make_unique<int>(n));
  TestSuite suite;
  suite.given("outer", test_rows(std::views::iota(1, 3), doubled), [](Checks&, int n) { return n; })
      .when("inner", std::move(owners),
            [&](Checks&, int n, const auto& m) { seen += show(10 * n + *m) + ' '; });
  CHECK(run_only(suite).tests.back().path == "outer (twice=4) > inner (4)");
  CHECK(seen == "13 14 23 24 ");
  CHECK_THROWS_AS(test_rows({"a", "b"}, {1}), Error);
}

TEST_CASE("an endless range is refused") {
  const auto no_columns = [](int) { return std::vector<Shown>(); };
  CHECK_THROWS_WITH(test_rows(std::views::iota(0), no_columns), ContainsSubstring("at most"));
}

TEST_CASE("a covering array feeds a test") {
  Model model;
  for (const char* name : {"a", "b", "c"}) model.parameters.push_back({name, {"off", "on"}});
  std::set<std::string> pairs;
  TestSuite suite;
  suite.given("switches", test_rows(model, generate(model).rows),
              [&](Checks&, const TestChoices& row) {
                for (const std::string pair : {"ab", "ac", "bc"})
                  pairs.insert(pair + row.at({pair[0]}) + row.at({pair[1]}));
              });
  const TreeResult result = run_only(suite);
  CHECK(result.tests.size() == 4);
  CHECK(pairs.size() == 12);
  CHECK_THAT(result.tests[0].path, Catch::Matchers::StartsWith("switches (a=o"));
  CHECK_THROWS_AS(test_rows(model, Array{{0, 1, 2}}), Error);
  CHECK_THROWS_AS(test_rows(model, Array{{0, 1}}), Error);
}

TEST_CASE("a factory's cases feed tests and matrices, with its names as columns") {
  const auto boxes = combine([](int w, int h, int d) { return std::make_unique<int>(w + h + d); },
                             values(100, 200).named("width"), values(10, 20).named("height"),
                             values(1, 2).named("depth"));
  const auto pairwise = cases(boxes, 2);
  std::multiset<int> seen;
  TestSuite suite;
  const auto root =
      suite.given("a box", pairwise, [](Checks&, std::unique_ptr<int> box) { return box; });
  for (const char* name : {"spoiled", "spoiled again"})
    root.when(name, [&](Checks&, const std::unique_ptr<int>& box) {
      seen.insert(std::exchange(*box, 0));
    });
  const TreeResult result = run_only(suite);
  CHECK(result.tests.size() == 3 * pairwise.size());
  for (const auto& box : pairwise) CHECK(seen.count(*box) == 2);
  CHECK_THAT(result.tests[0].path, ContainsSubstring("(width=") && ContainsSubstring(", height=") &&
                                       ContainsSubstring(", depth="));

  const TreeResult table = run_body([&](Checks& then) {
    then.matrix("it is low", pairwise, [](const auto& box) { return *box % 100 < 20; });
  });
  CHECK_THAT(tree_report(table), ContainsSubstring("width  height  depth\n"));
  REQUIRE(!table.passed());
  for (const TestEvent& row : table.tests[0].failures)
    CHECK(row.cells.at(1) == Shown{"height", "20"});
}

TEST_CASE("rows with different columns line up by name") {
  const auto columns = [](int n) {
    return n == 0 ? std::vector<Shown>{{"a", "1"}, {"b", "2"}}
                  : std::vector<Shown>{{"b", "3"}, {"c", "4"}};
  };
  const TreeResult result = run_body(
      [&](Checks& then) { then.matrix("m", test_rows(std::vector{0, 1}, columns), [](int) {}); });
  CHECK_THAT(tree_report(result, false), Catch::Matchers::EndsWith(R"(
 |        |    a  b  c
 |        |    1  2
 |        |       3  4
)"));
}

}  // namespace
}  // namespace tway::test
