// Timed events. A system says which events are possible now, and how often each comes on average;
// they are drawn as independent Poisson processes in virtual time, and applied to its state.
// docs/events.md is the guide.
#pragma once

#include <algorithm>
#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tway/arbitrary.hpp"
#include "tway/error.hpp"
#include "tway/events/simulation.hpp"

namespace tway {

/// Takes the events that are possible now.
template <class Event>
class Offers {
 public:
  /// The period is the mean time between two of them, and must be positive and finite.
  void operator()(const Event& event, VirtualTime period) {
    offers_->push_back({.event = id_of(event), .period = period.count()});
  }

 protected:
  detail::events::EventId id_of(const Event& event) {
    // Offers tend to come in the same order each time.
    ++last_;
    if (last_ < events_.size() && events_[last_] == event) return last_;
    last_ = std::find(events_.begin(), events_.end(), event) - events_.begin();
    if (last_ == events_.size()) events_.push_back(event);
    return last_;
  }

  std::vector<detail::events::Offer>* offers_ = nullptr;
  std::vector<Event> events_;
  detail::events::EventId last_ = 0;
};

template <class State>
struct Invariant {
  std::string name;
  std::function<bool(const State&)> holds;
};

/// An event is a kind of happening, such as an enumerator or a string, and there may be 4,096.
/// Its details, such as which packet it is that gets lost, come from `Moment::pick`.
template <class State, std::equality_comparable Event>
struct EventSystem {
  /// Makes the state anew for each run. Unset means `State{}`.
  std::function<State()> start{};
  /// Called before every step. A run ends when it offers nothing.
  std::function<void(const State&, Offers<Event>&)> periods{};
  /// Fails the run by throwing. It must take all its randomness from the moment.
  std::function<void(State&, const Event&, Moment&)> apply{};
  /// Checked at the start and after every step.
  std::vector<Invariant<State>> invariants{};
  /// For reports. Unset means the event's text, or else `show(event)`.
  std::function<std::string(const Event&)> name{};
};

template <class Event>
struct TimedEvent {
  VirtualTime time{};
  Event event{};
  Picks picks{};

  bool operator==(const TimedEvent&) const = default;
};

template <class State, class Event>
struct EventRun {
  EventStop stop;
  std::string message;  ///< of a failure
  std::vector<TimedEvent<Event>> trace;
  std::optional<State> state;  ///< at the end; there is none if making it threw
};

namespace detail::events {

template <class State, class Event>
class TypedMachine final : public Machine, private Offers<Event> {
 public:
  explicit TypedMachine(const EventSystem<State, Event>& system) : system_(system) {
    if (!system.periods || !system.apply || (!system.start && !std::default_initializable<State>))
      picks::refuse_definition("a system needs periods, apply and a way to make its state");
  }

  void start() override {
    state_.reset();
    if (system_.start) {
      state_ = std::make_unique<State>(system_.start());
    } else if constexpr (std::default_initializable<State>) {
      state_ = std::make_unique<State>();
    }
  }

  void add_offers(std::vector<Offer>& offers) override {
    this->offers_ = &offers;
    system_.periods(*state_, *this);
  }

  void apply(EventId event, Moment& now) override {
    system_.apply(*state_, this->events_[event], now);
  }

  [[nodiscard]] const std::string* broken_invariant() const override {
    for (const Invariant<State>& invariant : system_.invariants) {
      if (!invariant.holds(*state_)) return &invariant.name;
    }
    return nullptr;
  }

  [[nodiscard]] std::size_t event_count() const override { return this->events_.size(); }

  [[nodiscard]] std::string name_of(EventId event) const override {
    if (system_.name) return system_.name(this->events_[event]);
    if constexpr (std::convertible_to<Event, std::string_view>) {
      return std::string(this->events_[event]);
    } else {
      const std::string shown = tway::show(this->events_[event]);
      return shown == "?" ? "event " + std::to_string(event) : shown;
    }
  }

  [[nodiscard]] std::string show_state() const override { return tway::show(state_); }

  Trace untyped(const std::vector<TimedEvent<Event>>& trace) {
    Trace steps;
    VirtualTime before{};
    for (const auto& [time, event, picks] : trace) {
      const VirtualTime gap = time - std::exchange(before, time);
      steps.push_back({.event = this->id_of(event), .gap = gap.count(), .picks = picks});
    }
    return steps;
  }

  EventRun<State, Event> typed(Ending ending) {
    EventRun<State, Event> run{ending.stop, std::move(ending.message), {}, {}};
    if (state_) run.state.emplace(std::move(*state_));
    VirtualTime time{};
    for (Step& step : ending.trace) {
      time += VirtualTime(step.gap);
      run.trace.push_back({time, this->events_[step.event], std::move(step.picks)});
    }
    return run;
  }

 private:
  const EventSystem<State, Event>& system_;
  std::unique_ptr<State> state_;
};

}  // namespace detail::events

/// Runs the system many times. The first failure is shrunk, and thrown as a `TestFailure` with its
/// trace and a key that replays it.
template <class State, class Event>
SimulationSummary simulate(const EventSystem<State, Event>& system,
                           const EventOptions& options = {},
                           const std::source_location& where = std::source_location::current()) {
  detail::events::TypedMachine machine(system);
  return run_many(machine, options, where);
}

/// One run, which is the first that `simulate` would make. A failure is returned as it happened.
template <class State, class Event>
EventRun<State, Event> run_events(const EventSystem<State, Event>& system,
                                  const EventOptions& options = {}) {
  detail::events::TypedMachine machine(system);
  return machine.typed(run_once(machine, options));
}

/// Throws `Error` if time goes back, an event is not on offer at its turn, or its picks do not fit.
template <class State, class Event>
EventRun<State, Event> replay_events(const EventSystem<State, Event>& system,
                                     const std::vector<TimedEvent<Event>>& trace) {
  detail::events::TypedMachine machine(system);
  return machine.typed(replay_once(machine, machine.untyped(trace)));
}

}  // namespace tway
