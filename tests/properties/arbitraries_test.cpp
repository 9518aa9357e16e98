#include <cmath>
#include <set>

#include "checking.hpp"

namespace tway::test {
namespace {

using Ints = std::vector<int>;

bool is_odd(int n) { return n % 2 != 0; }

template <class T>
void check_round_trips(const Domain<T>& domain) {
  for (const T& value : cases_of(domain, {.reps = 60})) CHECK((domain.parse(value) == value));
}

/// Nested brackets, with this weight on going deeper.
Arbitrary<std::string> brackets(double weight) {
  return recursive<Arbitrary<std::string>>([=](const auto& self) {
    const auto wrap = [](const std::string& a, const std::string& b) { return '(' + a + ')' + b; };
    return one_of(just(""), combine(wrap, self, self).weighted(weight));
  });
}

Arbitrary<int> depths() {
  return one_of(just(0),
                defer(depths).map([](int n) { return n + 1; }).filter([](int n) { return n < 4; }));
}

TEST_CASE("each arbitrary has its stated default") {
  CHECK(integers().simplest() == 0);
  CHECK(integers(-9, -4).simplest() == -4);
  CHECK(integers(3, 8).simplest() == 3);
  CHECK(safe_integers().simplest() == 0);
  CHECK(floats(-8.0, -0.5).simplest() == -0.5);
  CHECK_FALSE(booleans().simplest());
  CHECK(booleans(1).simplest());
  CHECK(elements({"x", "y"}).simplest() == "x");
  CHECK(one_of(integers(4, 5), integers(0, 1)).simplest() == 4);
  CHECK(one_of(integers(4, 5).weighted(0), integers(0, 1)).simplest() == 0);
  CHECK(vectors(integers(1, 5), {.min = 2}).simplest() == Ints{1, 1});
  CHECK(unique_vectors(integers(1, 5), {.min = 3}).simplest() == Ints{1, 2, 3});
  CHECK(strings().simplest().empty());
  CHECK(characters().simplest() == 'a');
  CHECK(characters([](char c) { return c < 'B' && c > '7'; }).simplest() == 'A');
  CHECK(digits().simplest() == '0');
  CHECK(whitespace().simplest() == ' ');
  CHECK(utf16_units().simplest() == u'a');
  CHECK(code_points().simplest() == U'a');
  CHECK(integers(0, 9).filter(is_odd).simplest() == 1);
  CHECK(integers(0, 60'000).filter([](int n) { return n > 30'000; }).simplest() == 30'001);
}

TEST_CASE("senseless definitions are refused at once") {
  CHECK_THROWS_AS(integers(2, 1), Error);
  CHECK_THROWS_AS(floats(1.0, 0.5), Error);
  CHECK_THROWS_AS(floats(0.0, HUGE_VAL), Error);
  CHECK_THROWS_AS(booleans(1.5), Error);
  CHECK_THROWS_AS(booleans(std::nan("")), Error);
  CHECK_THROWS_AS(elements(Ints{}), Error);
  CHECK_THROWS_AS(characters(""), Error);
  CHECK_THROWS_AS(integers().weighted(-1), Error);
  CHECK_THROWS_AS(one_of(integers().weighted(0), integers().weighted(0)), Error);
  CHECK_THROWS_AS(vectors(integers(), {.min = 3, .max = 2}), Error);
  CHECK_THROWS_AS(vectors(integers(), {.max = 1'000'001}), Error);
  CHECK_THROWS_AS(unique_vectors(integers(1, 3), {.min = 4}), Error);
  CHECK_THROWS_AS(unique_vectors(integers(1, 4).filter(is_odd), {.min = 3}), Error);
  CHECK_THROWS_AS(integers(0, 9).filter([](int n) { return n > 9; }), Error);
  CHECK_THROWS_AS(integers(0, 1'000'000).filter([](int n) { return n == 5; }), Error);
  CHECK(integers(0, 9).filter([](int n) { return n == 5; }).simplest() == 5);
  CHECK_THROWS_AS(from([](Picker& pick) -> int {
                    pick(integers());
                    Picker::reject();
                  }),
                  Error);
}

TEST_CASE("a filter that turns hopeless in a run is an error") {
  const auto above = [](int n) { return integers(0, 3).filter([n](int m) { return m > n; }); };
  CHECK_THROWS_WITH(cases_of(integers(0, 3).chain(above)), ContainsSubstring("filtered out"));
}

TEST_CASE("integers count outwards from zero, to the very ends of their types") {
  Ints order;
  for (std::uint64_t pick = 0; pick < 7; ++pick) order.push_back(integers(-2, 4).replay({pick}));
  CHECK(order == Ints{0, -1, 1, -2, 2, 3, 4});
  CHECK(integers<std::int64_t>().replay({UINT64_MAX}) == INT64_MIN);
  CHECK(integers<std::uint64_t>().replay({UINT64_MAX}) == UINT64_MAX);
  check_round_trips(integers<std::int64_t>());
  check_round_trips(integers(-100, 3));
  check_round_trips(integers(-100, -3));
  const auto bytes = cases_of(integers<std::int8_t>());
  CHECK(std::set(bytes.begin(), bytes.end()).size() == 256);
}

TEST_CASE("a replay takes exactly the picks given") {
  const auto lists = vectors(integers(0, 9));
  CHECK(lists.picks_of({4, 7}) == Picks{2, 4, 7});
  CHECK(lists.replay({2, 4, 7}) == Ints{4, 7});
  CHECK_THROWS_WITH(lists.replay({2, 4}), ContainsSubstring("too few"));
  CHECK_THROWS_WITH(lists.replay({1, 4, 7}), ContainsSubstring("too many"));
  CHECK_THROWS_WITH(lists.replay({1, 10}), ContainsSubstring("out of range"));
  CHECK_THROWS_WITH(integers(0, 9).filter(is_odd).replay({2}), ContainsSubstring("filtered"));
  CHECK(lists.sample(5) == lists.sample(5));
  CHECK(vectors(booleans(), {.max = 2}).max_size() == 7);
  CHECK(combine(integers(0, 2), booleans()).max_size() == 6);
}

TEST_CASE("floats keep to their range, and the special ones come first") {
  for (const float x : cases_of(floats(-2.5F, 7.0F), {.reps = 100})) CHECK((x >= -2.5F && x <= 7));
  check_round_trips(floats(-1e300, 1e300));
  std::set<std::string> shown;
  for (const double x : cases_of(floats(), {.reps = 20})) shown.insert(show(x));
  for (const char* special : {"0", "-0", "inf", "-inf", "nan"}) CHECK(shown.contains(special));
  CHECK(shrunk(floats(0.0, 1e6), [](double x) { return x >= 10; }) == "10");
  CHECK_FALSE(floats(0.0, 1.0).matches(std::nan("")));
  CHECK(floats(0.0, 1.0).parse(-0.0) == 0);
}

TEST_CASE("text is ASCII, well-formed UTF-8, or any 16-bit units") {
  const auto ascii = cases_of(characters());
  CHECK(std::set(ascii.begin(), ascii.end()).size() == 128);
  CHECK(letters().max_size() + digits().max_size() + symbols().max_size() == 94);
  check_round_trips(strings({.max = 20}));
  CHECK(strings(exactly(2)).matches("é\U0001F600"));
  CHECK_THROWS_WITH(strings().parse("\xff"), "not well-formed UTF-8");
  CHECK_THROWS_WITH(strings(digits()).parse("12x"), ContainsSubstring("2: not one of"));
  CHECK_FALSE(code_points().matches(0xd800));
  const auto has_surrogate = [](const std::u16string& s) { return !s.empty() && s[0] >> 11 == 27; };
  CHECK(shrunk(strings(utf16_units()), has_surrogate) == "[55296]");
}

TEST_CASE("lengths reach both of their ends, and weights are kept") {
  for (const std::size_t most : {9, 150}) {
    const auto lists = vectors(booleans(), {.max = most});
    int empty = 0;
    int full = 0;
    for (int seed = 0; seed < 1'000; ++seed) {
      const std::size_t size = lists.sample(seed).size();
      empty += size == 0 ? 1 : 0;
      full += size == most ? 1 : 0;
    }
    CHECK(std::min(empty, full) >= (most == 9 ? 70 : 5));
  }
  const auto weighted = one_of(integers(1, 1 << 15).weighted(3), integers(-(1 << 15), 0));
  check(combine(weighted, booleans(0.1)), [](int n, bool flag, Trial& trial) {
    trial.odds("first", 0.75, n > 0);
    trial.odds("flag", 0.1, flag);
  });
}

struct User {
  int id = 0;
  std::vector<int> scores;
  bool operator==(const User&) const = default;
};

TEST_CASE("tables, sets, maps and jars hold no duplicates") {
  const auto users = records(field("id", &User::id, integers(0, 5)),
                             field("scores", &User::scores, vectors(integers(0, 1), {.max = 2})));
  const auto table = tables(users, {}, &User::id, &User::scores);
  std::size_t longest = 0;
  for (const auto& rows : cases_of(table, {.reps = 30})) {
    std::set<int> ids;
    std::set<Ints> scores;
    for (const User& user : rows)
      CHECK((ids.insert(user.id).second && scores.insert(user.scores).second));
    CHECK(table.matches(rows));
    longest = std::max(longest, rows.size());
  }
  CHECK(longest == 6);
  CHECK_THROWS_WITH(table.parse({{1, {0}}, {2, {0}}}), "item 1 is a duplicate");
  CHECK_THROWS_WITH(table.parse({{1, {0, 2}}}), "0.scores.1: not in range [0, 1]");
  CHECK(shrunk(users, [](const User& user) { return user.id > 2; }) == "id=3 | scores=[]");

  check_round_trips(sets(integers(0, 9)));
  check_round_trips(maps(integers(0, 9), booleans(), {.min = 1}));
  const auto orders = from([](Picker& pick) {
    Ints order;
    for (Jar jar(integers(1, 3)); !jar.empty();) order.push_back(jar.take(pick));
    return order;
  });
  CHECK(cases_of(orders).size() == 6);
}

TEST_CASE("domains compose, and say where a value is wrong") {
  const auto mixed = variants(integers(0, 9), optionals(booleans()));
  check_round_trips(mixed);
  CHECK(cases_of(mixed).size() == 13);
  CHECK_THROWS_WITH(combine(booleans(), integers(0, 9)).parse({true, 10}),
                    "1: not in range [0, 9]");
  CHECK_THROWS_WITH(vectors(integers(), {.max = 1}).parse({1, 2}), ContainsSubstring("length 2"));
  CHECK_THROWS_WITH(integers(0, 9).filter(is_odd).named("n").parse(2), "filtered out");
  CHECK_THROWS_WITH(elements({3, 5}).parse(4), "not one of [3, 5]");
  const auto either = one_of(integers(0, 5), integers(3, 9));
  CHECK(either.picks_of(4) == Picks{0, 4});
  CHECK(either.picks_of(7) == Picks{1, 4});
  CHECK_FALSE(either.matches(10));

  const auto doubled = [](int n) { return 2 * n; };
  CHECK(integers(1, 5).convert(doubled, [](int n) { return n / 2; }).picks_of(6) == Picks{2});
  CHECK_THROWS_WITH(integers(1, 5).convert(doubled, [](int n) { return n; }),
                    ContainsSubstring("default"));

  struct Tree {
    std::vector<Tree> children;
  };
  const auto trees = recursive<Domain<Tree>>([](const Domain<Tree>& self) {
    return records(field("children", &Tree::children, vectors(self, {.max = 1})));
  });
  CHECK(trees.picks_of({{Tree{{Tree{}}}}}) == Picks{1, 1, 0});
  CHECK_THROWS_WITH(trees.parse({{Tree{{Tree{}, Tree{}}}}}),
                    ContainsSubstring("children.0.children: length 2"));
}

TEST_CASE("recursion ends at the limit of picks") {
  std::size_t longest = 0;
  for (const std::string& text : cases_of(brackets(20), {.reps = 20, .max_picks = 100}))
    longest = std::max(longest, text.size());
  CHECK((longest > 150 && longest <= 200));
  CHECK(brackets(1e6).sample(1).size() > 1'000);
  CHECK(shrunk(brackets(1), [](const std::string& s) { return s.find("(((") != s.npos; }) ==
        "\"((()))\"");
  CHECK(cases_of(depths(), {.reps = 3}).size() == 4);
  const auto endless = [](const Arbitrary<int>& self) { return one_of(self, just(0)); };
  CHECK_THROWS_WITH(recursive<Arbitrary<int>>(endless), ContainsSubstring("base case first"));
}

TEST_CASE("any factory is an arbitrary, and the names are shared") {
  const auto distinct = [](const Assignment& levels) {
    return levels.size() < 2 || levels.find(0)->index != levels.find(1)->index;
  };
  const auto pairs = combine(values(1, 2, 3), values(1, 2, 3)).filter(distinct);
  const auto all = cases_of(pairs);
  CHECK(all.size() == 6);
  for (const auto& [a, b] : all) CHECK(a != b);

  STATIC_CHECK(IsFactory<decltype(one_of(values(1), just(2)))>);
  STATIC_CHECK(IsDomain<decltype(combine(integers(), booleans()))>);
  CHECK(cases_of(combine(integers(0, 1), values(5, 6, 7))).size() == 6);
  CHECK(cases_of(one_of(values(5, 6), integers(0, 1))).size() == 4);
  CHECK(make<User>(values(4, 5), vectors(values(8, 9), exactly(1))).simplest() == User{4, {8}});
  CHECK(shrunk(values(1, 5, 9).named("n"), [](int n) { return n > 1; }) == "n=5");
  CHECK(shrunk(vectors(values(1, 5, 9)), [](const Ints& v) { return v.size() > 1 && v[1] > 1; }) ==
        "[1, 5]");
}

TEST_CASE("values need not be copyable") {
  const auto boxes = integers(0, 99).map([](int n) { return std::make_unique<int>(n); });
  const auto odd_boxes = boxes.filter([](const std::unique_ptr<int>& box) { return is_odd(*box); });
  CHECK(shrunk(odd_boxes, [](std::unique_ptr<int> box) { return *box > 40; }) == "41");
}

}  // namespace
}  // namespace tway::test
