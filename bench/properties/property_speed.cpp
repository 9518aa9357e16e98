// Cases a second beside RapidCheck, and steps a second of the event loop, in processor time. Each
// check has the default options, so the time of its covering arrays counts.
#include <fmt/format.h>

#include <array>
#include <ctime>

#include "median.hpp"
#include "rival.hpp"
#include "tway/events.hpp"
#include "tway/property.hpp"

namespace tway::bench {
namespace {

constexpr int kRounds = 7;
constexpr int kChecksInARound = 20;

double seconds_of(const std::function<void()>& action) {
  const std::clock_t start = std::clock();
  action();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void our_check(Shape shape, int cases, std::uint64_t seed, Work& work) {
  // This gives the mean length of RapidCheck's containers.
  constexpr Length kLength{.max = 50};
  const auto run = [&](const auto& source, auto test) {
    check(source, test, {.reps = cases - 1, .seed = seed});
  };
  const auto count_items = [&](const auto& list) { return work.add(list.size()); };
  if (shape == Shape::kOneInteger) run(integers(), [&](int) { return work.add(1); });
  if (shape == Shape::kTwoIntegers)
    run(combine(integers(), integers()), [&](int, int) { return work.add(2); });
  if (shape == Shape::kFiveFields) {
    run(combine(integers(), integers(), integers(), booleans(), booleans()),
        [&](int, int, int, bool, bool) { return work.add(5); });
  }
  if (shape == Shape::kVector) run(vectors(integers(), kLength), count_items);
  if (shape == Shape::kString) run(strings(characters(), kLength), count_items);
}

void time_property(const char* name, Shape shape) {
  struct Side {
    void (*check)(Shape, int, std::uint64_t, Work&);
    std::vector<double> rates{};
    Work work{};
  };
  std::array<Side, 2> sides{{{.check = our_check}, {.check = rival_check}}};
  for (int round = 0; round < kRounds; ++round) {
    for (Side& side : sides) {
      side.work = {};
      const double seconds = seconds_of([&] {
        for (int i = 0; i < kChecksInARound; ++i)
          side.check(shape, 1'000, round * kChecksInARound + i, side.work);
      });
      side.rates.push_back(static_cast<double>(side.work.cases) / seconds);
    }
  }
  const auto& [ours, rival] = sides;
  const auto items = [](const Side& side) { return 1.0 * side.work.items / side.work.cases; };
  fmt::println("| {} | {:.0f} | {:.0f} | {:.1f} | {:.1f}, {:.1f} |", name, median(ours.rates),
               median(rival.rates), median(ours.rates) / median(rival.rates), items(ours),
               items(rival));
}

void time_events(bool steer) {
  using namespace std::chrono_literals;
  enum Event : std::uint8_t { kJoin, kQuit, kMessage, kPicture };
  struct Chat {
    int members = 0;
    int posts = 0;
  };
  const EventSystem<Chat, Event> chat{
      .periods =
          [](const Chat& state, Offers<Event>& offer) {
            offer(kJoin, 24h);
            if (state.members == 0) return;
            offer(kQuit, 72h);
            offer(kMessage, 5min);
            offer(kPicture, 30min);
          },
      .apply =
          [](Chat& state, Event event, Moment& /*now*/) {
            if (event == kJoin) ++state.members;
            if (event == kQuit) --state.members;
            if (event >= kMessage) ++state.posts;
          },
      .invariants = {{"no debt of members", [](const Chat& state) { return state.members >= 0; }}}};
  std::vector<double> rates;
  for (int round = 0; round < kRounds; ++round) {
    std::uint64_t steps = 0;
    const double seconds =
        seconds_of([&] { steps = simulate(chat, {.runs = 2'000, .steer = steer}).steps; });
    rates.push_back(static_cast<double>(steps) / seconds);
  }
  fmt::println("four events, {}: {:.1f} million steps a second", steer ? "steered" : "plain",
               median(rates) / 1e6);
}

}  // namespace
}  // namespace tway::bench

int main() {  // NOLINT(bugprone-exception-escape)
  using namespace tway::bench;
  fmt::println("| Property of | Cases a second | RapidCheck | Ratio | Items in a case |");
  fmt::println("| --- | ---: | ---: | ---: | ---: |");
  time_property("one integer", Shape::kOneInteger);
  time_property("two integers", Shape::kTwoIntegers);
  time_property("three integers and two booleans", Shape::kFiveFields);
  time_property("a vector of integers", Shape::kVector);
  time_property("a string", Shape::kString);
  time_events(false);
  time_events(true);
}
