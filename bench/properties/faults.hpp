// Seeded faults, for counting the cases that each way of testing needs. They are plain data, so
// that every tool gets the same ones. They were fixed before the steering was written: add to them
// if you like, but change none to suit a result.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace tway::bench {

/// A number in a range, or one of some unordered choices, numbered from `min` to `max`.
struct Input {
  std::int64_t min = 0;
  std::int64_t max = 0;
  bool is_choice = false;
};

using Inputs = std::span<const std::int64_t>;

struct ValueFault {
  std::string_view name;
  /// What it needs: "ends" of ranges, "choices", values "inside" ranges, or a "mixed" set.
  std::string_view needs;
  std::vector<Input> inputs;
  bool (*shows)(Inputs);
};

std::vector<ValueFault> value_faults();

/// A replicated store. Reads and writes are common, and everything else is rare.
struct Store {
  enum Event : std::uint8_t {
    kRead,
    kWrite,
    kFlush,
    kSnapshot,
    kCompact,
    kCrash,
    kRestart,
    kSplit,
    kHeal,
    kRotateKey,
    kEventCount
  };

  struct Entry {
    Event event;
    double milliseconds;
  };

  std::vector<Entry> history;
  bool down = false;
  bool split = false;

  /// In milliseconds, or 0 if the event cannot happen now.
  [[nodiscard]] double period(Event event) const;
  void apply(Event event, double milliseconds);
};

struct EventFault {
  std::string_view name;
  /// What it needs: an "order" of rare events, that and a "load" of common ones, or a "delay".
  std::string_view needs;
  /// Asked after each event.
  bool (*shows)(const Store&);
};

std::vector<EventFault> event_faults();

/// One case of an event fault is a run of this many steps.
inline constexpr int kStepsOfACase = 100;

}  // namespace tway::bench
