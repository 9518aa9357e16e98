#include "tway/events.hpp"

#include <cmath>
#include <set>

#include "checking.hpp"

namespace tway::test {
namespace {

using namespace std::chrono_literals;
using Name = std::string_view;
using Counter = EventSystem<int, Name>;

/// Always offers the same events, which change nothing.
Counter steady(const std::vector<std::pair<Name, VirtualTime>>& periods) {
  return {.periods =
              [periods](int, Offers<Name>& offer) {
                for (const auto& [event, period] : periods) offer(event, period);
              },
          .apply = [](int&, Name, Moment&) {}};
}

/// The state counts members, and no event may start with `most` of them.
Counter community(int most) {
  return {.periods =
              [](int members, Offers<Name>& offer) {
                offer("join", 24h);
                if (members > 0) offer("leave", 120h);
              },
          .apply =
              [most](int& members, Name event, Moment&) {
                if (members >= most) throw std::length_error("full");
                members += event == "join" ? 1 : -1;
              }};
}

/// Within four standard deviations of a Poisson count.
bool is_about(std::uint64_t count, double expected) {
  return std::abs(static_cast<double>(count) - expected) < 4 * std::sqrt(expected);
}

TEST_CASE("frequencies and gaps follow the periods") {
  const EventOptions long_run{.runs = 1, .max_steps = 111'000};
  const auto packets = simulate(steady({{"sent", 10ms}, {"lost", 100ms}, {"bad", 1s}}), long_run);
  CHECK(is_about(packets.count_of("sent"), 100'000));
  CHECK(is_about(packets.count_of("lost"), 10'000));
  CHECK(is_about(packets.count_of("bad"), 1'000));
  CHECK(is_about(packets.steps, packets.time / 9.009ms));

  const auto chat =
      simulate(steady({{"join", 24h}, {"quit", 72h}, {"message", 5min}, {"picture", 30min}}),
               {.runs = 1, .max_steps = 1'000'000, .max_time = 300 * 24h});
  CHECK(is_about(chat.count_of("join"), 300));
  CHECK(is_about(chat.count_of("quit"), 100));
  CHECK(is_about(chat.count_of("message"), 86'400));
  CHECK(is_about(chat.count_of("picture"), 14'400));
  CHECK(is_about(chat.steps, chat.time / 256.1s));
}

TEST_CASE("only events on offer occur, and time never goes back") {
  VirtualTime last{};
  const Counter door{
      .start =
          [&] {
            last = {};
            return 0;
          },
      .periods = [](int open, Offers<Name>& offer) { offer(open == 1 ? "close" : "open", 1s); },
      .apply =
          [&](int& open, Name event, Moment& now) {
            if ((event == "close") != (open == 1)) throw std::logic_error("not on offer");
            if (now.time() < std::exchange(last, now.time())) throw std::logic_error("went back");
            open = 1 - open;
          }};
  for (const bool steer : {false, true})
    CHECK(simulate(door, {.runs = 4, .max_steps = 100, .steer = steer}).count_of("open") == 200);
}

TEST_CASE("each way of stopping is told apart") {
  Counter system = community(1'000);
  const auto limited = run_events(system, {.max_steps = 7});
  CHECK((limited.stop == EventStop::kStepLimit && limited.trace.size() == 7));
  const auto timed = run_events(system, {.max_time = limited.trace[5].time - 1ms});
  CHECK((timed.stop == EventStop::kTimeLimit && timed.trace.size() == 5));
  const auto threw = run_events(community(3));
  CHECK((threw.stop == EventStop::kThrew && threw.message == "full"));

  system.invariants = {{"few", [](int members) { return members < 4; }}};
  const auto broken = run_events(system);
  CHECK((broken.stop == EventStop::kInvariantBroken && broken.state == 4));
  CHECK_THAT(broken.message, ContainsSubstring("few"));
  system.start = [] { return 9; };
  CHECK(failure_of([&] { simulate(system); }).values.empty());
  CHECK(run_events(steady({})).stop == EventStop::kNothingOnOffer);
}

TEST_CASE("senseless systems and options are refused") {
  for (const double period : {0.0, -1.0, HUGE_VAL, std::nan("")})
    CHECK_THROWS_WITH(simulate(steady({{"tick", VirtualTime(period)}})),
                      ContainsSubstring("period of tick"));
  CHECK_THROWS_AS(simulate(Counter{}), Error);
  for (const EventOptions& options : std::vector<EventOptions>{
           {.runs = -1}, {.max_steps = 20'000'001}, {.max_time = -1s}, {.strength = 7}})
    CHECK_THROWS_AS(simulate(community(5), options), Error);
  const EventSystem<int, int> endless{.periods = [](int n, Offers<int>& offer) { offer(n, 1s); },
                                      .apply = [](int& n, int, Moment&) { ++n; }};
  CHECK_THROWS_WITH(simulate(endless, {.strength = 6}), ContainsSubstring("lower the strength"));
  CHECK_THROWS_WITH(run_events(endless, {.max_steps = 5'000}), ContainsSubstring("4,096"));
}

TEST_CASE("the community shrinks to a hundred joins and one more event") {
  const Failure failure = failure_of([] { simulate(community(100), {.max_shrinks = 400}); });
  REQUIRE(failure.values.size() == 101);
  for (int i = 0; i < 100; ++i) CHECK(failure.values[i].value.ends_with("join"));
  CHECK(failure.message == "full");
  CHECK_THAT(failure.notes.back(), ContainsSubstring("with seed 1, it first failed at step"));
}

/// Fails when a withdrawal of 30 or more follows a freeze.
Counter bank() {
  return {.periods =
              [](int frozen, Offers<Name>& offer) {
                offer("withdraw", 1s);
                offer(frozen == 1 ? "thaw" : "freeze", 5s);
              },
          .apply =
              [](int& frozen, Name event, Moment& now) {
                if (event != "withdraw") {
                  frozen = 1 - frozen;
                } else if (now.pick(integers(0, 40)) >= 30 && frozen == 1) {
                  throw std::logic_error("paid while frozen");
                }
              }};
}

TEST_CASE("a seed, a trace or a key reproduces a failure") {
  const auto run = run_events(bank(), {.seed = 3});
  REQUIRE(run.stop == EventStop::kThrew);
  CHECK((run_events(bank(), {.seed = 3}).trace == run.trace));
  CHECK((run_events(bank(), {.seed = 4}).trace != run.trace));
  const auto again = replay_events(bank(), run.trace);
  CHECK((again.stop == EventStop::kThrew && again.trace == run.trace));

  CHECK(replay_events(bank(), {{1s, "freeze"}, {2s, "withdraw", {29}}}).stop ==
        EventStop::kEndOfTrace);
  CHECK_THROWS_WITH(replay_events(bank(), {{1s, "thaw"}}), ContainsSubstring("not on offer"));
  CHECK_THROWS_WITH(replay_events(bank(), {{1s, "withdraw"}}), ContainsSubstring("other picks"));
  CHECK_THROWS_WITH(replay_events(bank(), {{2s, "freeze"}, {1s, "thaw"}}),
                    ContainsSubstring("forwards"));

  const Failure failure = failure_of([] { simulate(bank(), {.seed = 3, .name = "bank"}); });
  REQUIRE(failure.values.size() == 2);
  CHECK(failure.values[0].value.ends_with("freeze"));
  CHECK(failure.values[1].value.ends_with("withdraw(30)"));

  const std::string stored = "eyE51KHzQWy100ZDUGzy11uXu";  // keys are a stored format
  CHECK(failure.key == stored);
  CHECK(failure_of([&] { simulate(bank(), {.replay = stored}); }).values == failure.values);
  Counter mended = bank();
  mended.apply = [](int&, Name event, Moment& now) {
    if (event == "withdraw") now.below(41);
  };
  CHECK_THROWS_WITH(simulate(mended, {.replay = stored}), ContainsSubstring("remove the option"));
  const Variable replay("TWAY_REPLAY", stored);
  CHECK(simulate(mended, {.name = "bank"}).steps == 2);
}

TEST_CASE("a failure that does not repeat is called flaky") {
  Counter system = steady({{"tick", 1s}});
  int calls = 0;
  system.invariants = {{"luck", [&](int) { return ++calls != 4; }}};
  const Failure failure = failure_of([&] { simulate(system); });
  CHECK(failure.values.size() == 3);
  CHECK_THAT(failure.notes.back(), ContainsSubstring("flaky"));
}

TEST_CASE("the orderings reported are those in the runs") {
  std::vector<Orderings::Names> runs;
  Counter system = steady({{"a", 1s}, {"b", 2s}, {"c", 4s}, {"d", 9s}});
  system.start = [&] {
    runs.emplace_back();
    return 0;
  };
  system.apply = [&](int&, Name event, Moment&) { runs.back().emplace_back(event); };
  const SimulationSummary summary = simulate(system, {.runs = 3, .max_steps = 7});

  std::set<Orderings::Names> expected;
  for (const auto& run : runs) {
    for (int i = 0; i < 7; ++i) {
      for (int j = i + 1; j < 7; ++j) {
        for (int k = j + 1; k < 7; ++k) expected.insert({run[i], run[j], run[k]});
      }
    }
  }
  CHECK(summary.orderings.count() == expected.size());
  for (const auto& ordering : expected) CHECK(summary.orderings.has(ordering));
  CHECK(summary.orderings.missing().size() == 64 - expected.size());
  for (const auto& ordering : summary.orderings.missing()) CHECK_FALSE(expected.contains(ordering));
  CHECK_THAT(to_string(summary),
             ContainsSubstring("of 64 orderings of 3 events occurred\n  missing: "));
  CHECK_THROWS_AS(summary.orderings.has({"a"}), Error);
}

TEST_CASE("steering reaches the orderings of rare events early") {
  const Counter system = steady({{"a", 1ms}, {"b", 1s}, {"c", 1min}, {"d", 1h}});
  CHECK(simulate(system, {.runs = 20, .max_steps = 100}).orderings.count() < 16);
  CHECK(simulate(system, {.runs = 1, .max_steps = 30, .steer = true}).orderings.missing().empty());
}

}  // namespace
}  // namespace tway::test
