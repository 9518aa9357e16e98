// The options and results of running timed events, and the untyped loop behind them.
#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <source_location>
#include <string>
#include <vector>

#include "tway/arbitrary/arbitrary.hpp"
#include "tway/testing/report.hpp"

namespace tway {

/// In milliseconds. Any `std::chrono` duration converts to it.
using VirtualTime = std::chrono::duration<double, std::milli>;

struct EventOptions {
  /// For `simulate`. The variable TWAY_REPS scales it.
  std::int64_t runs = 100;
  /// For each run, up to 20,000,000.
  std::uint64_t max_steps = 1'000;
  /// For each run. An event that would come later is not applied.
  VirtualTime max_time{std::numeric_limits<double>::infinity()};
  /// The number of events in the orderings that are tracked, up to 6. 0 tracks none.
  int strength = 3;
  /// Favour events that make a missing ordering, and rare events. Frequencies are then untrue.
  bool steer = false;
  std::uint64_t seed = 1;
  /// The most replays to spend on shrinking.
  std::uint64_t max_shrinks = 10'000;
  /// Ties replay keys to this name, in place of the file and line of the call.
  std::string name{};
  /// A replay key: its trace is the only run. So that it is not left in, `simulate` then always
  /// fails. The variable TWAY_REPLAY does the same, but lets the run pass.
  std::string replay{};
};

enum class EventStop : std::uint8_t {
  kNothingOnOffer,
  kStepLimit,
  kTimeLimit,
  kEndOfTrace,
  kThrew,
  kInvariantBroken,
};

/// Which sequences of `strength` events have come in that order within a run, with any others in
/// between. An event may repeat. Some sequences may be impossible in the system.
struct Orderings {
  using Names = std::vector<std::string>;

  int strength = 0;
  Names events{};                ///< all that were ever on offer
  std::vector<bool> occurred{};  ///< by positions in `events`, the first being the highest digit

  [[nodiscard]] std::size_t count() const;
  /// Throws `Error` unless it has `strength` names.
  [[nodiscard]] bool has(const Names& ordering) const;
  [[nodiscard]] std::vector<Names> missing(std::size_t most = SIZE_MAX) const;
};

struct SimulationSummary {
  std::uint64_t runs = 0;
  std::uint64_t steps = 0;
  VirtualTime time{};
  std::vector<std::uint64_t> counts{};  ///< for each of `orderings.events`
  Orderings orderings{};

  /// How often the event of this name was applied.
  [[nodiscard]] std::uint64_t count_of(const std::string& event) const;
};

/// The counts, the share of orderings that occurred, and the first few that did not.
std::string to_string(const SimulationSummary& summary);

namespace detail::events {
class Loop;
}

/// What an event knows as it is applied.
class Moment {
 public:
  explicit Moment(detail::events::Loop& loop) : loop_(loop) {}

  /// Since the start of the run.
  [[nodiscard]] VirtualTime time() const;

  /// A value of an arbitrary or a factory, which becomes part of the trace.
  template <Generator G>
  auto pick(const G& generator) {
    auto value = detail::picks::built_by(tway::arbitrary(generator),
                                         [&](const auto& build) { draw(build); });
    if (is_reported()) note(tway::show(value));
    return value;
  }

  /// One of 0 to `count` - 1.
  std::size_t below(std::size_t count);

 private:
  void draw(const detail::picks::Builder& build);
  [[nodiscard]] bool is_reported() const;
  void note(std::string value);

  detail::events::Loop& loop_;
};

namespace detail::events {

/// Events are numbered in the order in which they are first met.
using EventId = std::uint32_t;
inline constexpr std::size_t kMostEvents = 4'096;

struct Offer {
  EventId event = 0;
  double period = 0;
};

/// A user's system with its present state.
class Machine {
 public:
  virtual ~Machine() = default;
  virtual void start() = 0;
  virtual void add_offers(std::vector<Offer>& offers) = 0;
  virtual void apply(EventId event, Moment& now) = 0;
  /// The name of an invariant that does not hold, or null.
  [[nodiscard]] virtual const std::string* broken_invariant() const = 0;
  [[nodiscard]] virtual std::size_t event_count() const = 0;
  [[nodiscard]] virtual std::string name_of(EventId event) const = 0;
  [[nodiscard]] virtual std::string show_state() const = 0;
};

struct Step {
  EventId event = 0;
  std::uint32_t offer = 0;  ///< its position among those on offer
  double gap = 0;           ///< since the step before
  Picks picks{};
};

using Trace = std::vector<Step>;

struct Ending {
  EventStop stop = EventStop::kEndOfTrace;
  std::string message{};
  std::exception_ptr thrown{};
  Trace trace{};

  [[nodiscard]] bool failed() const { return stop >= EventStop::kThrew; }
};

Ending run_once(Machine& machine, const EventOptions& options);
Ending replay_once(Machine& machine, const Trace& trace);
SimulationSummary run_many(Machine& machine, const EventOptions& options,
                           const std::source_location& where);

}  // namespace detail::events
}  // namespace tway
