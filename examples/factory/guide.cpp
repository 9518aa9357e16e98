// The examples of docs/factories.md.
#include <algorithm>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <stdexcept>
#include <string>

// [catch2]
#include <tway/catch2.hpp>

TEST_CASE("A substring is no longer than asked for") {
  const auto inputs = tway::combine(tway::values("", "a", "abcdef").named("text"),
                                    tway::values(0U, 1U, 100U).named("length"));
  TWAY_GENERATE(input, inputs, 2);
  const auto& [text, length] = input;
  CHECK(text.substr(0, length).size() <= length);
}
// [/catch2]

namespace {

using tway::values;

// [make]
struct Request {
  std::string method;
  int size;
  bool gzip;
};

tway::Factory<Request> requests() {
  return tway::make<Request>(values("GET", "PUT", "POST").named("method"),
                             values(0, 1, 65536).named("size"), values(false, true).named("gzip"));
}
// [/make]

// [defer]
tway::Factory<std::string> words() {
  const auto prepend = [](char head, const std::string& tail) { return head + tail; };
  return tway::one_of(tway::just(""), tway::combine(prepend, values('a', 'b'), tway::defer(words)));
}
// [/defer]

/// It has a fault, for the guide to show a report.
bool survives(const Request& request) { return !request.gzip || request.size > 0; }

}  // namespace

TEST_CASE("The runner") {
  const auto run = [] {
    // [run]
    tway::run_cases(requests(), 2, [](const Request& request) { return survives(request); });
    // [/run]
  };
  CHECK_THROWS_WITH(run(), Catch::Matchers::ContainsSubstring(
                               "the smallest cause:\n  size = 0\n  gzip = true\nTWAY_REPLAY="));
  // [check]
  TWAY_CHECK(tway::run_cases(requests(), 2, [](const Request& r) { return !r.method.empty(); }));
  // [/check]
}

TEST_CASE("Curried and applicative synthesis") {
  // [curry]
  const auto add = [](int a) { return [a](int b) { return a + b; }; };
  const auto curried = tway::combine(add, values(1, 2)).with(values(10, 20));
  const auto applied = tway::just(add).apply(values(1, 2)).apply(values(10, 20));
  // [/curry]
  CHECK(std::ranges::is_permutation(tway::cases(curried, 2), std::vector{11, 12, 21, 22}));
  CHECK(std::ranges::is_permutation(tway::cases(applied, 2), std::vector{11, 12, 21, 22}));
}

TEST_CASE("Caps and zero cost") {
  // [strength]
  const auto flag = values(false, true);
  const auto flags = tway::combine(flag, flag, flag, flag);
  CHECK(tway::cases(tway::combine(flags.capped(1), flag), 2).size() == 4);
  CHECK(tway::cases(tway::combine(flags, values(1, 2, 3).zero_cost()), 1).size() == 6);
  // [/strength]
}

TEST_CASE("Deferral") {
  // [budget]
  CHECK(tway::cases(words().deferral_budget(2), 3).size() == 7);  // "", a, b, aa, ab, ba, bb
  // [/budget]
}

TEST_CASE("Permutations") {
  // [permutations]
  const std::vector steps{tway::just("open"), values("read", "write"), tway::just("close")};
  CHECK(tway::cases(tway::permutations(steps), 1).size() == 12);
  // [/permutations]
}

TEST_CASE("Filters") {
  // [filter]
  const auto no_body_in_get = [](const tway::Assignment& levels) {
    const auto* method = levels.get<std::string>("method");  // null until it has a level
    const auto* size = levels.get<int>("size");
    return method == nullptr || size == nullptr || *method != "GET" || *size == 0;
  };
  for (const Request& request : tway::cases(requests().filter(no_body_in_get), 2))
    CHECK((request.method != "GET" || request.size == 0));
  // [/filter]

  // [tags]
  const auto port = values(80, 443, 8080).tagged("port");
  const auto distinct = [](const std::vector<tway::Tagged<std::string>>& ports) {
    const auto* first = ports[0].levels.get<int>(0);
    const auto* second = ports[1].levels.get<int>(0);
    return first == nullptr || second == nullptr || *first != *second;
  };
  const auto servers = tway::combine(port, values("tcp", "udp"), port);
  CHECK(tway::cases(servers.filter_tagged<std::string>(distinct), 3).size() == 12);
  // [/tags]

  // [auto]
  const auto divide = [](int a, int b) { return b != 0 ? a / b : throw std::domain_error("by 0"); };
  const auto quotients = tway::combine(divide, values(0, 1, 2), values(0, 1, 2)).auto_filter();
  CHECK(tway::cases(quotients, 2).size() == 6);
  // [/auto]
}
