#include "faults.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <limits>
#include <ranges>

namespace tway::bench {
namespace {

constexpr Input kFlag{.max = 1, .is_choice = true};
constexpr Input kInt32{.min = std::numeric_limits<std::int32_t>::min(),
                       .max = std::numeric_limits<std::int32_t>::max()};

Input number(std::int64_t min, std::int64_t max) { return {.min = min, .max = max}; }
Input choice(std::int64_t count) { return {.max = count - 1, .is_choice = true}; }

/// Whether the last event is the last of `order`, and the others came before it in that order,
/// with no `undone_by` since the first.
bool ends_in(const Store& store, std::initializer_list<Store::Event> order,
             Store::Event undone_by = Store::kEventCount) {
  auto wanted = std::rbegin(order);
  if (store.history.back().event != *wanted) return false;
  for (const Store::Entry& entry : store.history | std::views::reverse) {
    if (entry.event == undone_by) return false;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions)
    if (entry.event == *wanted && ++wanted == std::rend(order)) return true;
  }
  return false;
}

std::ptrdiff_t count_of(const Store& store, Store::Event event) {
  return std::ranges::count(store.history, event, &Store::Entry::event);
}

double since_last(const Store& store, Store::Event event) {
  const auto newest_first = store.history | std::views::reverse;
  return store.history.back().milliseconds -
         std::ranges::find(newest_first, event, &Store::Entry::event)->milliseconds;
}

}  // namespace

std::vector<ValueFault> value_faults() {
  // Offset, length, block size, mode, whether to sync.
  const std::vector copy{number(0, 4095), number(0, 255), number(1, 64), choice(4), kFlag};
  // Year, month, day, hour, minute, hours from UTC.
  const std::vector date{number(1970, 2037), number(1, 12), number(1, 31),
                         number(0, 23),      number(0, 59), number(-12, 14)};
  // Two operands, operator, whether to saturate.
  const std::vector sum{kInt32, kInt32, choice(5), kFlag};
  // Quantity, price, discount, currency, shipping, whether a gift, whether a member.
  const std::vector order{number(1, 99), number(0, 9999), number(0, 100), choice(6),
                          choice(3),     kFlag,           kFlag};
  // Browser, system, language, codec, proxy, and three switches.
  const std::vector setup{choice(5), choice(4), choice(8), choice(6),
                          choice(3), kFlag,     kFlag,     kFlag};
  return {
      {"empty copy with sync", "ends", copy, [](Inputs v) { return v[1] == 0 && v[4] == 1; }},
      {"longest copy in blocks of one", "ends", copy,
       [](Inputs v) { return v[1] == 255 && v[2] == 1; }},
      {"last hour of the year", "ends", date,
       [](Inputs v) { return v[1] == 12 && v[2] == 31 && v[3] == 23; }},
      {"first day of the epoch, east", "ends", date,
       [](Inputs v) { return v[0] == 1970 && v[1] == 1 && v[2] == 1 && v[5] > 0; }},
      {"division by zero", "ends", sum, [](Inputs v) { return v[1] == 0 && v[2] == 3; }},
      {"least integer over minus one", "ends", sum,
       [](Inputs v) { return v[0] == kInt32.min && v[1] == -1 && v[2] == 3; }},
      {"one free gift", "ends", order,
       [](Inputs v) { return v[0] == 1 && v[2] == 100 && v[5] == 1; }},

      {"codec in one language", "choices", setup, [](Inputs v) { return v[2] == 5 && v[3] == 2; }},
      {"browser, system and codec", "choices", setup,
       [](Inputs v) { return v[0] == 3 && v[1] == 1 && v[3] == 4; }},
      {"four settings", "choices", setup,
       [](Inputs v) { return v[0] == 2 && v[2] == 6 && v[4] == 1 && v[6] == 1; }},

      {"leap day", "mixed", date,
       [](Inputs v) { return v[0] % 4 == 0 && v[1] == 2 && v[2] == 29; }},
      {"aligned copy of one byte", "mixed", copy,
       [](Inputs v) { return v[0] % 8 == 4 && v[1] == 1 && v[3] == 2; }},
      {"no discount on a mid-priced item", "mixed", order,
       [](Inputs v) { return v[1] >= 4000 && v[1] < 5000 && v[2] == 0 && v[3] == 4; }},

      {"a dozen by express", "inside", order, [](Inputs v) { return v[0] == 12 && v[4] == 2; }},
      {"the hour that clocks skip", "inside", date,
       [](Inputs v) { return v[1] == 3 && v[2] >= 25 && v[2] <= 28 && v[3] == 2; }},
      {"blocks of 48 across a page", "inside", copy,
       [](Inputs v) { return v[2] == 48 && v[0] < 2048 && v[0] + v[1] > 2048; }},
      {"rounding of a third off", "inside", order,
       [](Inputs v) { return v[2] == 33 && v[1] % 10 == 5; }},
  };
}

double Store::period(Event event) const {
  constexpr std::array<double, kEventCount> kPeriods{10,    20,  500,    4'000, 8'000,
                                                     6'000, 100, 10'000, 2'000, 20'000};
  const bool possible =
      down ? event == kRestart || event == kSplit || event == kHeal : event != kRestart;
  return possible && event != (split ? kSplit : kHeal) ? kPeriods[event] : 0;
}

void Store::apply(Event event, double milliseconds) {
  history.push_back({.event = event, .milliseconds = milliseconds});
  if (event == kCrash || event == kRestart) down = event == kCrash;
  if (event == kSplit || event == kHeal) split = event == kSplit;
}

std::vector<EventFault> event_faults() {
  using enum Store::Event;
  return {
      {"compaction after a snapshot", "order",
       [](const Store& s) { return ends_in(s, {kSnapshot, kCompact}); }},
      {"crash before a new key is flushed", "order",
       [](const Store& s) { return ends_in(s, {kRotateKey, kCrash}, kFlush); }},
      {"restart during a split", "order",
       [](const Store& s) { return ends_in(s, {kSplit, kCrash, kRestart}, kHeal); }},
      {"two snapshots and a compaction", "order",
       [](const Store& s) { return ends_in(s, {kSnapshot, kSnapshot, kCompact}); }},
      {"new key on one side of a split", "order",
       [](const Store& s) { return ends_in(s, {kSplit, kRotateKey, kWrite, kHeal}); }},
      {"compaction of a long log, then a crash", "load",
       [](const Store& s) { return ends_in(s, {kCompact, kCrash}) && count_of(s, kWrite) >= 25; }},
      {"snapshot of a warm cache in a split", "load",
       [](const Store& s) {
         return ends_in(s, {kSplit, kSnapshot}, kHeal) && count_of(s, kRead) >= 50;
       }},
      {"lease runs out in a split", "delay",
       [](const Store& s) { return ends_in(s, {kSplit, kHeal}) && since_last(s, kSplit) > 400; }},
  };
}

}  // namespace tway::bench
