#include <bit>
#include <numeric>
#include <set>

#include "checking.hpp"

namespace tway::test {
namespace {

using Ints = std::vector<int>;

TEST_CASE("defaults run first, and no case runs twice") {
  CHECK(cases_of(booleans()) == std::vector{false, true});
  const Ints wide = cases_of(integers());
  CHECK(wide.front() == 0);
  CHECK(wide.size() == 1'001);
  CHECK(std::set(wide.begin(), wide.end()).size() == 1'001);
  CHECK(wide == cases_of(integers()));
  CHECK(wide != cases_of(integers(), {.seed = 2}));

  Ints listed;
  const auto entries = examples<int>(7, 8, integers(0, 2));
  CHECK(check(entries, [&](int n) { listed.push_back(n); }).exhausted);
  REQUIRE(listed.size() == 5);
  CHECK(Ints(listed.begin(), listed.begin() + 3) == Ints{7, 8, 0});
  CHECK(check(entries, [](int) {}, {.reps = 0}).cases == 3);

  const Ints odd = cases_of(integers(0, 9).filter([](int n) { return n % 2 == 1; }));
  CHECK((odd.size() == 5 && odd.front() == 1));
  CHECK(cases_of(integers(0, 3).chain([](int n) { return integers(0, n); })).size() == 10);
  CHECK(cases_of(unique_vectors(integers(1, 3))).size() == 16);
  CHECK(cases_of(integers(0, 3).map([](int n) { return n % 2; })).size() == 4);
  CHECK(cases_of(vectors(booleans(), {.max = 2})).size() == 7);
  CHECK(cases_of(vectors(booleans(1e-9), exactly(4)), {.strength = 0}).size() == 16);
}

TEST_CASE("the first cases cover the boundary classes of independent picks") {
  const auto class_of = [](int n) { return n > 1 && n < 99 ? 50 : n; };
  const auto inputs = vectors(integers(0, 100), exactly(6));
  for (const int strength : {2, 3}) {
    std::vector<Ints> all;
    const CheckSummary summary =
        check(inputs, [&](const Ints& v) { all.push_back(v); }, {.strength = strength});
    CHECK(summary.strength == strength);
    CHECK(summary.covering_cases < (strength == 2 ? 50 : 260));
    std::set<Ints> tuples;
    for (std::size_t i = 0; i <= summary.covering_cases; ++i) {
      for (unsigned columns = 0; columns < 64; ++columns) {
        if (std::popcount(columns) != strength) continue;
        Ints tuple;
        for (int c = 0; c < 6; ++c)
          tuple.push_back((columns >> c & 1) != 0 ? class_of(all[i][c]) : -1);
        tuples.insert(tuple);
      }
    }
    CHECK(tuples.size() == (strength == 2 ? 15 * 25 : 20 * 125));
  }
  const auto nothing = [](const Ints&) {};
  CHECK(check(inputs, nothing, {.reps = 50, .strength = 0}).covering_cases == 0);
  CHECK(check(inputs, nothing, {.reps = 60}).covering_cases <= 30);
  CHECK_THROWS_AS(check(inputs, nothing, {.strength = 7}), Error);

  const Ints first = cases_of(integers(-500, 9'000), {.reps = 12});
  for (const int end : {-500, -1, 0, 1, 9'000}) CHECK(std::ranges::count(first, end) == 1);
}

TEST_CASE("failures shrink to the simplest case") {
  const CheckOptions options{.strength = 0, .seed = 11};
  for (const CheckOptions& each : {CheckOptions{}, options}) {
    const auto lists = vectors(integers(0, 100));
    const auto pairs = combine(integers(0, 100), integers(0, 100));
    using Pair = std::tuple<int, int>;
    CHECK(shrunk(integers(0, 1'000), [](int n) { return n >= 10; }, each) == "10");
    CHECK(shrunk(integers(-100, 100), [](int n) { return n <= -3; }, each) == "-3");
    CHECK(shrunk(integers(-50, 9'000), [](int n) { return n >= 17; }, each) == "17");
    CHECK(shrunk(lists, [](const Ints& v) { return v.size() >= 3; }, each) == "[0, 0, 0]");
    CHECK(shrunk(
              lists,
              [](const Ints& v) { return std::ranges::any_of(v, [](int n) { return n >= 50; }); },
              each) == "[50]");
    CHECK(shrunk(
              lists, [](const Ints& v) { return std::reduce(v.begin(), v.end()) >= 150; }, each) ==
          "[50, 100]");
    CHECK(
        shrunk(lists, [](const Ints& v) { return !std::ranges::is_sorted(v); }, each) == "[1, 0]");
    CHECK(shrunk(
              strings(), [](const std::string& s) { return !strings({.max = 1}).matches(s); },
              each) == "\"aa\"");
    CHECK(shrunk(pairs, [](Pair p) { return get<0>(p) >= 5 && get<1>(p) >= 7; }, each) == "(5, 7)");
    CHECK(shrunk(
              pairs, [](Pair p) { return get<0>(p) == get<1>(p) && get<0>(p) > 8; }, each) ==
          "(9, 9)");
  }
}

TEST_CASE("dependent picks shrink within their arbitrary") {
  const auto lists = from([](Picker& pick) {
    const int size = pick(integers(1, 50));
    Ints list;
    for (int i = 0; i < size; ++i) list.push_back(pick(integers(0, 100 + size)));
    if (list.front() % 7 == 0) Picker::reject();
    return list;
  });
  const auto has_large = [](const Ints& v) { return std::ranges::max(v) >= 70; };
  CHECK(shrunk(lists, has_large) == "[71]");
  const auto sized = integers<std::size_t>(1, 30).chain(
      [](std::size_t size) { return vectors(integers(0, 99), exactly(size)); });
  CHECK(shrunk(sized, has_large, {.strength = 0}) == "[70]");
}

TEST_CASE("the printed key reruns the shrunk case alone") {
  const auto inputs =
      combine(integers(0, 1'000).named("n"), vectors(integers(-5, 5)).named("list"));
  int calls = 0;
  int bound = 10;
  const auto run = [&](const std::string& key) {
    calls = 0;
    const auto test = [&](int n, const Ints& list, Trial& trial) {
      ++calls;
      trial.log("n is ", n);
      if (n >= bound && !list.empty() && list.back() < -2) throw std::range_error("too low");
    };
    return check(inputs, test, {.name = "stored", .replay = key});
  };
  const Failure failure = failure_of([&] { run(""); });
  CHECK(failure.message == "too low");
  CHECK(failure.values == std::vector<Shown>{{"n", "10"}, {"list", "[-3]"}});
  CHECK(failure.notes == std::vector<std::string>{"n is 10"});
  CHECK_THROWS_AS(std::rethrow_exception(failure.thrown), std::range_error);

  const std::string stored = "pPZ40a15i0";  // keys are a stored format
  CHECK(failure.key == stored);
  CHECK(failure_of([&] { run(stored); }).values == failure.values);
  CHECK(calls == 1);
  const Variable replay("TWAY_REPLAY", stored);
  CHECK(failure_of([&] { run(""); }).values == failure.values);
  CHECK(calls == 1);
  CHECK(cases_of(booleans()).size() == 2);

  bound = 11;
  CHECK(run("").cases == 1);
  CHECK_THAT(failure_of([&] { run(stored); }).message, ContainsSubstring("remove the option"));
  CHECK_THROWS_AS(run("nonsense"), Error);
  CHECK_THROWS_WITH(cases_of(booleans(), {.replay = stored}), ContainsSubstring("do not fit"));
}

TEST_CASE("a test can fail and go on, and a flaky one is called so") {
  const Failure failure = failure_of([] {
    check(integers(0, 9), [](int n, Trial& trial) {
      if (n > 3) trial.fail(n, " is large");
      trial.log("still here");
    });
  });
  CHECK(failure.message == "4 is large");
  CHECK(failure.notes.back() == "still here");

  int calls = 0;
  const Failure flaky = failure_of([&] { check(integers(), [&](int) { return ++calls != 20; }); });
  CHECK(flaky.cases == 20);
  CHECK(flaky.values.front().value == show(cases_of(integers())[19]));
  CHECK_THAT(flaky.notes.front(), ContainsSubstring("flaky"));
}

TEST_CASE("sometimes needs both sides, and odds must fit") {
  const auto above = [](int bound) {
    return check(integers(0, 9), [=](int n, Trial& trial) { trial.sometimes("above", n > bound); });
  };
  CHECK(above(6).sometimes.at("above").yes == 3);
  CHECK(failure_of([&] { above(9); }).message == "sometimes(\"above\") was never true");
  const Failure one_sided = failure_of([&] { above(-1); });
  CHECK(one_sided.message == "sometimes(\"above\") was never false");
  CHECK(one_sided.notes.front() == "  above: 10 true, 0 false");

  const auto odds = [](int max, double probability) {
    check(integers(1, max),
          [=](int n, Trial& trial) { trial.odds("low", probability, n <= max / 5); });
  };
  CHECK_NOTHROW(odds(10, 0.2));
  CHECK_THROWS_AS(odds(10, 0.2001), TestFailure);
  CHECK_NOTHROW(odds(50'000, 0.21));
  CHECK_THROWS_WITH(odds(50'000, 0.3), ContainsSubstring("odds(\"low\") should be 0.3"));
  CHECK_NOTHROW(odds(50'000, 0.001));  // too few are expected to judge
  CHECK_THROWS_WITH(odds(10, 2), ContainsSubstring("from 0 to 1"));

  const Variable reps("TWAY_REPS", "99%");
  CHECK_NOTHROW(above(9));
}

TEST_CASE("TWAY_REPS scales the reps") {
  const auto count_with = [](const char* value) {
    const Variable reps("TWAY_REPS", value);
    return cases_of(integers(), {.reps = 100}).size();
  };
  CHECK(count_with("5%") == 6);
  CHECK(count_with("2.5x") == 251);
  CHECK(count_with("0") == 2);
  for (const char* bad : {"5", "-1x", "x", "5 %", "nanx", "5xx"})
    CHECK_THROWS_AS(count_with(bad), Error);
  CHECK_THROWS_AS(cases_of(integers(), {.reps = -1}), Error);
}

}  // namespace
}  // namespace tway::test
