#include <algorithm>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>
#include <memory>
#include <ranges>
#include <set>
#include <stdexcept>

#include "kernels/base.hpp"
#include "tway/catch2.hpp"

namespace {

using Catch::Matchers::ContainsSubstring;
using tway::Assignment;
using tway::cases;
using tway::combine;
using tway::just;
using tway::one_of;
using tway::values;
using Text = tway::Factory<std::string>;
using Texts = std::vector<std::string>;
using Names = std::vector<tway::Shown>;

/// A variable with a level for each letter.
Text letters(std::string_view alphabet) {
  Texts levels;
  for (const char letter : alphabet) levels.emplace_back(1, letter);
  return tway::values_in(levels);
}

std::string concatenated(const Texts& parts) {
  std::string text;
  for (const std::string& part : parts) text += part;
  return text;
}

Text join(const std::vector<Text>& parts) { return combine(concatenated, parts); }

Text word(int length, std::string_view alphabet) {
  return join(std::vector(length, letters(alphabet)));
}

Text strings() { return one_of(just(""), join({letters("ab"), tway::defer(strings)})); }

Text binary_trees() {
  const Text branch = tway::defer(binary_trees);
  return one_of(just("."), join({just("("), branch, branch, just(")")}));
}

Texts in_order(const Text& factory, int strength, const tway::CaseOptions& options = {}) {
  const auto all = cases(factory, strength, options);
  return {all.begin(), all.end()};
}

Texts sorted(const Text& factory, int strength, const tway::CaseOptions& options = {}) {
  Texts all = in_order(factory, strength, options);
  std::ranges::sort(all);
  return all;
}

/// The distinct pairs of a position and a letter.
std::size_t pairs_in(const Texts& words) {
  std::set<std::tuple<std::size_t, char, std::size_t, char>> pairs;
  for (const std::string& text : words) {
    for (std::size_t right = 0; right < text.size(); ++right) {
      for (std::size_t left = 0; left < right; ++left)
        pairs.emplace(left, text[left], right, text[right]);
    }
  }
  return pairs.size();
}

using Predicate = std::function<bool(const std::string&)>;

Text throwing_if(const Text& factory, const Predicate& is_bad) {
  return factory.map([is_bad](std::string text) {
    if (is_bad(text)) throw std::domain_error("bad " + text);
    return text;
  });
}

tway::Failure failure_of(const Text& factory, int strength, const Predicate& passes,
                         const tway::CaseOptions& options = {}) {
  try {
    tway::run_cases(factory, strength, passes, options);
  } catch (const tway::TestFailure& failed) {
    return failed.failure();
  }
  throw std::logic_error("no case failed");
}

/// "0=a 2=b"
std::string text_of(const Assignment& levels) {
  std::string text;
  for (const auto& level : levels)
    text += (text.empty() ? "" : " ") + std::to_string(level.leaf) + '=' +
            level.value->as<std::string>();
  return text;
}

bool all_differ(const Assignment& levels) {
  std::set<int> seen;
  return std::ranges::all_of(levels,
                             [&](const auto& one) { return seen.insert(one.index).second; });
}

}  // namespace

static_assert(std::ranges::forward_range<tway::Cases<std::unique_ptr<int>>>);

TEST_CASE("Empty factories empty a synthesis and drop out of an interleaving") {
  CHECK(cases(letters(""), 1).empty());
  CHECK(cases(join({letters("ab"), letters("")}), 2).empty());
  CHECK(sorted(one_of(letters(""), letters("ab")), 2) == Texts{"a", "b"});
  CHECK(cases(join({}), 2).empty());
  CHECK_THROWS_AS(combine(std::vector<tway::AnyFactory>()), tway::Error);
  CHECK_THROWS_AS(one_of(std::vector<Text>()), tway::Error);
}

TEST_CASE("Coverage is about levels, and a factory used twice is two copies") {
  CHECK(sorted(letters("aa"), 1) == Texts{"a", "a"});
  const Text bit = letters("01");
  CHECK(sorted(join({bit, bit}), 2) == Texts{"00", "01", "10", "11"});
}

TEST_CASE("The maximum strength follows the tree and its caps") {
  const Text four = word(4, "ab");
  CHECK(just(1).max_strength() == 1);
  CHECK(letters("").max_strength() == 0);
  CHECK(one_of(four, letters("x")).max_strength() == 4);
  CHECK(join({four.capped(1), letters("x")}).max_strength() == 2);
  CHECK(four.capped(1).capped(3).max_strength() == 3);
  CHECK(cases(four.capped(1).capped(4), 4).size() == 16);
  CHECK(cases(join({four.capped(1)}).capped(4), 4).size() == 2);
  CHECK(strings().deferral_budget(3).max_strength() == 4);
  CHECK(tway::permutations(std::vector(3, letters("ab"))).max_strength() == 4);
}

TEST_CASE("Factories refuse bad numbers and trees past the limits") {
  const Text bit = letters("01");
  CHECK_THROWS_AS(cases(bit, -1), tway::Error);
  CHECK_THROWS_AS(bit.capped(-1), tway::Error);
  CHECK_THROWS_AS(bit.deferral_budget(-1), tway::Error);
  CHECK_THROWS_AS(cases(bit, 1, {.effort = 10}).size(), tway::Error);
  CHECK_THROWS_WITH(tway::permutations(std::vector(10, bit)), ContainsSubstring("at most 9"));
  const auto grown = [&](int times, int copies) {
    Text tree = bit;
    while (times-- > 0) tree = join(std::vector(copies, tree));
    return tree;
  };
  CHECK_THROWS_WITH(grown(5'000, 1), ContainsSubstring("nested"));
  CHECK_THROWS_WITH(cases(grown(60, 2), 1), ContainsSubstring("unfolds"));
  CHECK_THROWS_WITH(cases(join(std::vector(100, word(2, "ab").capped(1))), 4).size(),
                    ContainsSubstring("split the goal"));
}

TEST_CASE("Deferred cases come in waves, as far as the budget allows") {
  CHECK(in_order(strings(), 3) == Texts{""});
  const Texts two = in_order(strings().deferral_budget(2), 3);
  CHECK(std::ranges::is_sorted(two, {}, &std::string::size));
  CHECK(sorted(strings().deferral_budget(2), 3) == Texts{"", "a", "aa", "ab", "b", "ba", "bb"});
  CHECK(cases(strings().deferral_budget(3), 4).size() == 15);
  CHECK(sorted(binary_trees().deferral_budget(2), 1) ==
        Texts{"((..)(..))", "((..).)", "(.(..))", "(..)", "."});
  CHECK(cases(binary_trees().deferral_budget(3), 99).size() == 26);
}

TEST_CASE("An inner budget only lowers the root's, even below the depth reached") {
  const auto longest = [](const Text& factory) {
    return std::ranges::max(in_order(factory, 1), {}, &std::string::size).size();
  };
  CHECK(longest(join({strings().deferral_budget(3)})) == 0);
  CHECK(longest(join({strings().deferral_budget(1)}).deferral_budget(3)) == 1);
  CHECK(longest(join({strings().deferral_budget(5)}).deferral_budget(2)) == 2);
  CHECK(longest(join({strings(), strings()}).deferral_budget(2)) == 4);
  CHECK(longest(strings().deferral_budget(2).map([](std::string text) { return text; })) == 2);
  const Text late = tway::defer([] { return strings().deferral_budget(0); });
  CHECK(in_order(late.deferral_budget(1'000'000'000), 2) == Texts{""});
}

TEST_CASE("Deferrals are opened, and values built, only when they are needed") {
  int opened = 0;
  int built = 0;
  const Text deferred = tway::defer([&] {
    ++opened;
    return letters("xy");
  });
  const Text counted = one_of(letters("abc"), deferred).map([&](std::string text) {
    ++built;
    return text;
  });
  CHECK(cases(counted, 1).size() == 3);
  const auto all = cases(counted.deferral_budget(1), 1);
  CHECK(std::ranges::distance(all | std::views::take(2)) == 2);
  CHECK((opened == 0 && built == 0));
  CHECK(all.run([](const std::string&) {}) == 5);
  CHECK((opened == 1 && built == 5));
}

TEST_CASE("Every order meets every required set") {
  const std::vector<Text> pqr{just("p"), just("q"), just("r")};
  CHECK(sorted(tway::permutations(pqr).map(concatenated), 1) ==
        Texts{"pqr", "prq", "qpr", "qrp", "rpq", "rqp"});
  Texts by_number(6);
  std::set<std::vector<int>> longer;
  for (const auto& [list, order] : cases(tway::with_permutations(pqr), 1)) {
    CHECK(list == Texts{"p", "q", "r"});
    by_number.at(order.number()) = concatenated(order(list));
    longer.insert(order(std::vector{1, 2, 3, 4}));
    CHECK_THROWS_AS(order(std::vector{1}), tway::Error);
  }
  CHECK(by_number == Texts{"pqr", "qpr", "qrp", "prq", "rpq", "rqp"});
  CHECK(longer.size() == 6);
  const auto three = tway::permutations(std::vector(3, letters("ab")));
  CHECK(cases(three, 1).size() == 12);
  CHECK(cases(three, 2, {.effort = 3}).size() == 24);
  CHECK(cases(three, 3).size() == 48);
  CHECK(in_order(tway::permutations(std::vector<Text>()).map(concatenated), 1) == Texts{""});
}

TEST_CASE("Filters lose no tuple that an accepted case holds") {
  CHECK(sorted(word(3, "012").filter(all_differ), 2) ==
        Texts{"012", "021", "102", "120", "201", "210"});
  const Text bits = join({values("0", "1").named("a"), letters("01"), letters("01")});
  const auto without = [](const std::string& a, int leaf) {
    return [=](const Assignment& levels) {
      const auto* first = levels.get<std::string>("a");
      const auto* other = levels.get<std::string>(leaf);
      return first == nullptr || other == nullptr || *first != a || *other != "0";
    };
  };
  CHECK(sorted(bits.filter(without("0", 1)).filter(without("1", 2)), 2) ==
        Texts{"010", "011", "101", "111"});
  // Too wide for the engine to ask about every row.
  CHECK(pairs_in(in_order(word(6, "012345").filter(all_differ), 2)) == 15 * 6 * 5);
  CHECK(cases(word(3, "01").filter(all_differ), 2).empty());
}

TEST_CASE("Filters see partial assignments, numbered within their own factory") {
  std::set<std::string> seen;
  const auto record = [&](const Assignment& levels) {
    seen.insert(text_of(levels));
    return true;
  };
  const Text permuted =
      tway::permutations<std::string>({letters("p"), just("k")}).map(concatenated);
  const Text inner = join({permuted, one_of(letters(""), letters("q"), letters("r"))});
  CHECK(cases(join({letters("x"), inner.filter(record)}), 4).size() == 4);
  CHECK(seen == std::set<std::string>{"", "0=p", "0=p 2=q", "0=p 3=r"});

  const auto refuses_all = [](const Assignment&) { return false; };
  CHECK_THROWS_WITH(cases(inner.filter(refuses_all), 1).size(), ContainsSubstring("empty"));
  const auto breaks = [](const Assignment& levels) { return levels.get<int>(0) == nullptr; };
  CHECK_THROWS_WITH(cases(inner.filter(breaks), 1).size(), ContainsSubstring("asked for as int"));
}

TEST_CASE("Tagged filters get each matching factory in post-order") {
  const Text out = join({letters("q"), letters("rs").tagged("old").tagged("in")}).tagged("out");
  const Text tree = join({letters("p").tagged(7), one_of(just("-"), out)});
  std::set<std::string> seen;
  const auto record = [&](const std::vector<tway::Tagged<std::string>>& entries) {
    std::string text;
    for (const auto& [tag, levels] : entries) text += tag + '(' + text_of(levels) + ')';
    seen.insert(text);
    return text.find('s') == std::string::npos;
  };
  CHECK(sorted(tree.filter_tagged<std::string>(record), 3) == Texts{"p-", "pqr"});
  CHECK(seen.contains("in()out()"));
  CHECK(seen.contains("in(0=r)out(0=q 1=r)"));
  seen.clear();
  const auto none = [](const std::string&) { return false; };
  CHECK(cases(tree.filter_tagged<std::string>(none, record), 3).size() == 3);
  CHECK(seen == std::set<std::string>{""});
  const auto has_three = [](const auto& entries) { return entries.size() == 3; };
  CHECK(cases(tree.filter_tagged<tway::AnyValue>(has_three), 3).size() == 3);
}

TEST_CASE("Auto filters work at any depth") {
  const Text quotient =
      throwing_if(word(2, "012"), [](const auto& text) { return text[1] == '0'; });
  const Texts six{"01", "02", "11", "12", "21", "22"};
  CHECK(sorted(quotient.auto_filter(), 2) == six);
  CHECK(sorted(quotient.auto_filter().auto_filter(), 2) == six);
  CHECK(cases(join({quotient.auto_filter(), letters("xy")}), 2, {.effort = 3}).size() == 6);
  // 20 more leaves cost no trial builds, since they are not below what throws.
  const Text wide = join({quotient, word(20, "xyz")}).auto_filter();
  CHECK(pairs_in(in_order(wide, 2, {.trial_builds = 100})) == 6 + 20 * 3 * 5 + 190 * 9);

  const Text permuted =
      tway::permutations<std::string>({just("p"), letters("qr")}).map(concatenated);
  const Text late_p = throwing_if(permuted, [](const auto& text) { return text[0] == 'p'; });
  CHECK(sorted(late_p.auto_filter(), 1) == Texts{"qp", "rp"});
  CHECK(
      cases(throwing_if(word(3, "ab"), [](const auto&) { return true; }).auto_filter(), 2).empty());
  const Text outside = throwing_if(quotient.auto_filter(), [](const auto&) { return true; });
  CHECK_THROWS_AS(in_order(outside, 2), std::domain_error);
}

TEST_CASE("An auto filter at the root keeps the tuples of failing cases") {
  const auto covered = [](int length, const Predicate& is_bad) {
    return pairs_in(in_order(throwing_if(word(length, "abc"), is_bad).auto_filter(), 2));
  };
  CHECK(covered(20, [](const auto& text) { return text.starts_with("abc"); }) == 190 * 9);
  // One case in 243 with "aa" builds, so sampling suggests that none does.
  CHECK(covered(7, [](const auto& text) { return text.starts_with("aa") && text != "aabcbcb"; }) ==
        21 * 9);
  CHECK(covered(5, [](const auto& text) { return text != "abcab"; }) == 10);
  const auto without_pattern = [](const std::string& text) {
    tway::kernels::Word hash = 0;
    for (const char letter : text) hash = tway::kernels::scramble(hash + letter);
    return hash % 2 == 0;
  };
  CHECK(covered(12, without_pattern) == 66 * 9);
}

TEST_CASE("An auto filter names the tuples that its budget leaves undecided") {
  const Text tree = throwing_if(word(7, "abc").named("x"), [](const auto& text) {
                      return text[1] == 'b' && text[4] == 'c';
                    }).auto_filter();
  CHECK(pairs_in(in_order(tree, 2)) == 21 * 9 - 1);
  CHECK_THROWS_WITH(in_order(tree, 2, {.trial_builds = 300}),
                    ContainsSubstring("Undecided tuples: 1\n  x[1] = \"b\", x[4] = \"c\""));
  CHECK_THROWS_AS(in_order(tree, 2, {.trial_builds = 0}), tway::Error);
}

TEST_CASE("Typed, untyped, curried and applicative syntheses agree") {
  const Text a = letters("ab");
  const Text b = letters("cde");
  const Text c = letters("fg");
  const auto plain = [](const std::string& x, const std::string& y, const std::string& z) {
    return x + y + z;
  };
  const auto curried = [](const std::string& x) {
    return
        [x](const std::string& y) { return [xy = x + y](const std::string& z) { return xy + z; }; };
  };
  const auto untyped = [](const std::vector<tway::AnyValue>& parts) {
    return parts[0].as<std::string>() + parts[1].as<std::string>() + parts[2].as<std::string>();
  };
  for (const int strength : {1, 2, 3}) {
    const Texts expected = in_order(combine(plain, a, b, c), strength);
    CHECK(in_order(join({a, b, c}), strength) == expected);
    CHECK(in_order(combine(untyped, std::vector<tway::AnyFactory>{a, b, c}), strength) == expected);
    CHECK(in_order(combine(curried, a).with(b).with(c), strength) == expected);
    const Texts applied = in_order(just(curried).apply(a).apply(b).apply(c), strength);
    CHECK(applied.size() == expected.size());
    CHECK((strength == 1 || pairs_in(applied) == 16));
  }
  CHECK(in_order(combine(curried, a).with(b.zero_cost()).with(c), 1) ==
        in_order(combine(plain, a, b.zero_cost(), c), 1));
}

TEST_CASE("Untyped factories mix types, and a wrong one shows when a case is built") {
  const tway::AnyFactory mixed = one_of(tway::AnyFactory(values(1, 2)), letters("a"));
  CHECK(std::ranges::count_if(cases(mixed, 1), &tway::AnyValue::is<int>) == 2);
  CHECK(cases(mixed.as<std::string>(), 1).size() == 3);
  CHECK_THROWS_WITH(in_order(mixed.as<std::string>(), 1), ContainsSubstring("of type int"));
}

TEST_CASE("Cases may be move-only") {
  const auto boxes = values(1, 2).map([](int number) { return std::make_unique<int>(number); });
  TWAY_GENERATE(list, tway::permutations(std::vector(2, boxes)), 2);
  CHECK((list.size() == 2 && *list[0] + *list[1] >= 2));
}

TEST_CASE("Cases repeat exactly, and are shuffled") {
  const Text tree = one_of(word(3, "abc"), word(3, "xyz"));
  const Texts all = in_order(tree, 3);
  CHECK(in_order(tree, 3) == all);
  CHECK(in_order(tree, 3, {.seed = 2}) != all);
  CHECK(!std::ranges::is_partitioned(all, [](const auto& text) { return text[0] < 'x'; }));
}

TEST_CASE("A key and ten operations take at most 1,100 cases at strength 4") {
  CHECK(cases(join({letters("abcde"), word(10, "0123")}), 4).size() <= 1'100);
}

TEST_CASE("The runner names a failing case and its smallest cause") {
  const Text tree = join({letters("xyz").named("mode"), word(12, "abc").named("ops")});
  const tway::Failure failure = failure_of(tree, 3, [](const std::string& text) -> bool {
    if (text[0] == 'y' && text[4] == 'c' && text[11] == 'a') throw std::range_error("too far");
    return true;
  });
  CHECK(failure.message == "too far");
  CHECK_THROWS_AS(std::rethrow_exception(failure.thrown), std::range_error);
  CHECK(failure.values.size() == 13);
  CHECK(failure.cause == Names{{"mode", "\"y\""}, {"ops[3]", "\"c\""}, {"ops[10]", "\"a\""}});
  CHECK(failure.key.size() <= 12);
}

TEST_CASE("The runner finds the smaller of two causes, and alternatives as causes") {
  const auto passes = [](const std::string& text) {
    return !text.starts_with("aaa") && !text.ends_with('a');
  };
  const Text tree = word(4, "ab");
  const auto all = cases(tree, 4).list();
  const auto both = std::ranges::find(all, "aaaa", &tway::Case<std::string>::value);
  CHECK_THROWS_WITH(both->run(passes), ContainsSubstring("cause:\n  #3 = \"a\"\nthe value"));

  const Text body = one_of(just("-"), word(2, "ab").named("pair")).named("body");
  const Text message = join({letters("xy"), body});
  CHECK(failure_of(message, 2, [](const auto& text) { return text.size() < 3; }).cause ==
        Names{{"body", "pair"}});
  CHECK(failure_of(message, 2, [](const auto& text) { return text != "y-"; }).cause ==
        Names{{"#0", "\"y\""}, {"body", "\"-\""}});
  CHECK(failure_of(message, 2, [](const auto&) { return false; }).cause.empty());
}

TEST_CASE("The runner's variations respect filters and the limit on reruns") {
  const Text tree = word(6, "012345").filter(all_differ);
  std::size_t calls = 0;
  bool saw_rejected = false;
  const auto passes = [&](const std::string& text) {
    ++calls;
    saw_rejected |= std::set(text.begin(), text.end()).size() != 6;
    return text[2] != '4';
  };
  CHECK(failure_of(tree, 1, passes).cause == Names{{"#2", "\"4\""}});
  CHECK(!saw_rejected);
  for (const std::uint64_t reruns : {0, 3}) {
    calls = 0;
    const tway::Failure failure = failure_of(tree, 1, passes, {.reruns = reruns});
    CHECK(calls == failure.cases + reruns);
  }
}

TEST_CASE("The runner does not wrap what building a case throws") {
  const Text broken = throwing_if(letters("a"), [](const auto&) { return true; });
  CHECK_THROWS_AS(tway::run_cases(broken, 1, [](const auto&) {}), std::domain_error);
}

TEST_CASE("A key replays its case alone, deferred and permuted ones included") {
  const Text tree = tway::permutations<std::string>({strings(), word(40, "xyz"), binary_trees()})
                        .map(concatenated)
                        .deferral_budget(2);
  const auto all = cases(tree, 1).list();
  REQUIRE(all.size() > 100);
  for (std::size_t index = 0; index < all.size(); index += 7)
    CHECK(in_order(tree, 0, {.replay = all[index].key()}) == Texts{all[index].value()});
  // A stored key must keep its meaning.
  CHECK(in_order(tree, 1, {.replay = "fzWk2HEYUKKxSXEJaV3OG"}) ==
        Texts{std::string(40, 'y') + "((..)(..))"});
  const std::string deep = all.back().key();
  CHECK_THROWS_WITH(cases(tree.deferral_budget(1), 1, {.replay = deep}),
                    ContainsSubstring("no case"));
  CHECK_THROWS_AS(cases(strings().deferral_budget(2), 1, {.replay = deep}), tway::Error);
  CHECK_THROWS_AS(cases(tree, 1, {.replay = "nonsense"}), tway::Error);
}

TEST_CASE("TWAY_REPLAY calls the test once, skips filters and lets the exception through") {
  const Text tree = word(3, "ab");
  const auto passes = [](const std::string& text) { return text != "aab"; };
  const std::string key = failure_of(tree, 3, passes, {.name = "words"}).key;
  setenv("TWAY_REPLAY", key.c_str(), 1);
  const auto replayed = cases(tree.filter(all_differ), 3, {.name = "words"});
  const auto unrelated = cases(tree, 3, {.name = "other"});
  unsetenv("TWAY_REPLAY");
  Texts calls;
  const auto test = [&](const std::string& text) {
    calls.push_back(text);
    throw std::range_error("again");
  };
  CHECK_THROWS_AS(replayed.run(test), std::range_error);
  CHECK(calls == Texts{"aab"});
  CHECK(unrelated.size() == 8);
}

TEST_CASE("A drawer builds one case from choices") {
  const auto last = [](std::size_t count) { return count - 1; };
  const auto first = [](std::size_t) { return 0; };
  const tway::Drawer draw(strings().deferral_budget(3));
  CHECK(draw(first) == "");
  CHECK(draw(last) == "bbb");
  CHECK_THROWS_AS(draw([](std::size_t count) { return count; }), tway::Error);
  CHECK(!tway::Drawer(word(2, "ab").filter(all_differ))(first));
  const Text no_a = throwing_if(letters("ab"), [](const auto& text) { return text == "a"; });
  CHECK(!tway::Drawer(no_a.auto_filter())(first));
  CHECK_THROWS_AS(tway::Drawer(no_a)(first), std::domain_error);
  CHECK_THROWS_AS(tway::Drawer(letters("")), tway::Error);
}

TEST_CASE("Two failures, whose reports another test reads", "[.][fails]") {
  const auto sizes = values(1, 2, 3).named("size");
  TWAY_GENERATE(size, sizes, 1);
  CHECK(size < 3);
  if (size == 3) TWAY_CHECK(tway::run_cases(sizes, 1, [](int other) { return other < 3; }));
}
