// The examples of docs/properties.md and docs/events.md.
#include <algorithm>
#include <iostream>
#include <stdexcept>
#include <tway/events.hpp>
#include <tway/property.hpp>

namespace {

using namespace tway;
using namespace std::chrono_literals;

void expect(bool condition, const char* what) {
  if (!condition) throw std::logic_error(what);
}

void properties() {
  // [first]
  check(vectors(integers(), {.max = 20}), [](std::vector<int> list) {
    std::ranges::sort(list);
    return std::ranges::is_sorted(list);
  });
  // [/first]

  // [dependent]
  const auto text_and_position = from([](Picker& pick) {
    const std::string text = pick(strings(letters(), {.min = 1, .max = 30}).named("text"));
    const std::size_t position = pick(integers<std::size_t>(0, text.size() - 1).named("position"));
    return std::tuple(text, position);
  });
  check(text_and_position, [](const std::string& text, std::size_t position, Trial& trial) {
    trial.sometimes("at the start", position == 0);
    trial.log("the tail is ", text.substr(position));
    return text.substr(0, position) + text.substr(position) == text;
  });
  // [/dependent]

  // [recursive]
  const auto sums = recursive<Arbitrary<std::string>>([](const auto& sum) {
    const auto add = [](const std::string& a, const std::string& b) {
      return '(' + a + '+' + b + ')';
    };
    return one_of(values("x", "y", "1"), combine(add, sum, sum).weighted(0.7));
  });
  // [/recursive]
  expect(sums.simplest() == "x", "the base case is the default");

  // [domain]
  struct Server {
    std::string host;
    std::vector<int> ports;
  };
  const Domain<Server> servers =
      records(field("host", &Server::host, strings(letters(), {.min = 1, .max = 63})),
              field("ports", &Server::ports, unique_vectors(integers(1, 65535), {.max = 4})));
  std::string complaint;
  try {
    servers.parse({.host = "db", .ports = {5432, 0}});
  } catch (const Error& error) {
    complaint = error.what();  // ports.1: not in range [1, 65535]
  }
  // [/domain]
  expect(complaint == "ports.1: not in range [1, 65535]", "parsing names the path");
}

void events() {
  // [system]
  struct Pool {
    int size = 2;
    int in_use = 0;
  };
  const EventSystem<Pool, std::string> pool{
      .periods =
          [](const Pool& state, Offers<std::string>& offer) {
            if (state.in_use < state.size) offer("acquire", 20ms);
            if (state.in_use > 0) offer("release", 10ms);
            offer("resize", 1h);
          },
      .apply =
          [](Pool& state, const std::string& event, Moment& now) {
            if (event == "acquire") ++state.in_use;
            if (event == "release") --state.in_use;
            if (event == "resize") state.size = now.pick(integers(1, 4));
          },
      .invariants = {{"use is within size", [](const Pool& p) { return p.in_use <= p.size; }}}};

  const SimulationSummary summary = simulate(pool, {.runs = 10, .strength = 2});
  std::cout << to_string(summary) << '\n';
  // [/system]
  expect(!summary.orderings.has({"acquire", "resize"}), "chance does not reach the rare event");

  bool found = false;
  try {
    // [steer]
    simulate(pool, {.steer = true});
    // [/steer]
  } catch (const TestFailure& failure) {
    std::cout << failure.what() << '\n';
    found = true;
  }
  expect(found, "steering reaches the rare event");

  // [replay]
  const auto run = run_events(pool, {.max_time = 1s, .seed = 7});
  const auto again = replay_events(pool, run.trace);
  // [/replay]
  expect(run.stop == EventStop::kTimeLimit && again.trace == run.trace, "a trace replays");
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  properties();
  events();
}
