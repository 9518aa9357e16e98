// Many runs, and their reports. For each step, a replay key holds its event's position on offer,
// the bits of its gap as a float, the number of its picks, and those picks.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>

#include "testing/events/trace_shrinker.hpp"
#include "testing/picks/reps.hpp"

namespace tway {
namespace detail::events {
namespace {

/// Runs take these in turn, since some faults also need many common events among the rare ones.
constexpr std::array kSteeredShares{1.0, 1.0 / 2, 1.0 / 8, 1.0 / 32};
constexpr int kReruns = 5;
/// A longer trace is shown by its end.
constexpr std::size_t kMostStepsShown = 200;

double steered_share(const EventOptions& options, std::uint64_t run) {
  return options.steer ? kSteeredShares[run % kSteeredShares.size()] : 0;
}

std::string key_of(const Trace& trace, std::uint16_t subject) {
  ReplayKey key{.kind = ReplayKey::Kind::kEvents, .subject = subject};
  for (const Step& step : trace) {
    const auto gap = std::bit_cast<std::uint32_t>(static_cast<float>(step.gap));
    key.numbers.insert(key.numbers.end(), {step.offer, gap, step.picks.size()});
    key.numbers.insert(key.numbers.end(), step.picks.begin(), step.picks.end());
  }
  return to_string(key);
}

Trace trace_of(const ReplayKey& key) {
  Trace trace;
  for (std::span<const std::uint64_t> rest = key.numbers; !rest.empty();) {
    if (rest.size() < 3 || rest[2] > rest.size() - 3)
      picks::refuse_definition("the replay key holds no trace");
    const auto picks = rest.subspan(3, rest[2]);
    trace.push_back({.offer = static_cast<std::uint32_t>(rest[0]),
                     .gap = std::bit_cast<float>(static_cast<std::uint32_t>(rest[1])),
                     .picks = {picks.begin(), picks.end()}});
    rest = rest.subspan(3 + picks.size());
  }
  return trace;
}

double duration_of(const Trace& trace) {
  double time = 0;
  for (const Step& step : trace) time += step.gap;
  return time;
}

class Simulation {
 public:
  Simulation(Machine& machine, const EventOptions& options, std::uint16_t subject)
      : loop_(machine), options_(options), subject_(subject), orderings_(options.strength) {}

  SimulationSummary replay(const ReplayKey& key) {
    const Ending& ending = loop_.follow(trace_of(key), Loop::Match::kPosition, &values_);
    orderings_.widen(loop_.machine().event_count());
    orderings_.start_run();
    for (const Step& step : ending.trace) orderings_.add(step.event);
    count(ending.trace);
    if (ending.failed()) throw TestFailure(report_of(ending));
    if (!options_.replay.empty())
      throw TestFailure({.message = "the replayed trace passes; now remove the option `replay`"});
    return concluded();
  }

  SimulationSummary run() {
    const std::uint64_t runs = picks::scaled_reps(options_.runs);
    picks::Random seeds(~options_.seed);
    for (std::uint64_t seed = options_.seed; summary_.runs < runs; seed = seeds.next()) {
      const Ending& ending =
          loop_.run(options_, seed, steered_share(options_, summary_.runs), orderings_);
      count(ending.trace);
      // A steered run depends on those before it, so only the first seed repeats it.
      if (ending.failed())
        throw TestFailure(explained(ending, options_.steer ? options_.seed : seed));
    }
    return concluded();
  }

 private:
  void count(const Trace& trace) {
    ++summary_.runs;
    summary_.steps += trace.size();
    summary_.time += VirtualTime(duration_of(trace));
    summary_.counts.resize(loop_.machine().event_count());
    for (const Step& step : trace) ++summary_.counts[step.event];
  }

  SimulationSummary concluded() {
    orderings_.widen(loop_.machine().event_count());
    summary_.orderings = {.strength = options_.strength, .occurred = orderings_.occurred()};
    for (EventId event = 0; event < loop_.machine().event_count(); ++event)
      summary_.orderings.events.push_back(loop_.machine().name_of(event));
    return summary_;
  }

  [[nodiscard]] Failure report_of(const Ending& ending) const {
    const Trace& trace = ending.trace;
    Failure failure{.message = ending.message,
                    .cases = summary_.runs,
                    .key = key_of(trace, subject_),
                    .thrown = ending.thrown};
    const std::size_t hidden = trace.size() - std::min(trace.size(), kMostStepsShown);
    if (hidden > 0) failure.values.push_back({"", fmt::format("({} earlier steps)", hidden)});
    double time = 0;
    for (std::size_t i = 0; i < trace.size(); ++i) {
      time += trace[i].gap;
      if (i < hidden) continue;
      std::string line =
          fmt::format("{:12.3f} ms  {}", time, loop_.machine().name_of(trace[i].event));
      if (i < values_.size() && !values_[i].empty())
        line += fmt::format("({})", fmt::join(values_[i], ", "));
      failure.values.push_back({"", line});
    }
    return failure;
  }

  Failure explained(const Ending& ending_in_loop, std::uint64_t seed) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the loop is about to run again
    const Ending first = ending_in_loop;
    const std::string origin = fmt::format("with seed {}, it first failed at step {}, at {:.3f} ms",
                                           seed, first.trace.size(), duration_of(first.trace));
    const Trace shortest = shrunk(loop_, first.trace, options_.max_shrinks);
    for (int i = 0; i < kReruns; ++i) {
      const Ending& ending = loop_.follow(shortest, Loop::Match::kLoosely, &values_);
      if (ending.failed()) {
        Failure failure = report_of(ending);
        const std::string state = loop_.machine().show_state();
        if (state != "?") failure.notes.push_back("the state was then " + state);
        failure.notes.push_back(origin);
        return failure;
      }
      values_.clear();
    }
    Failure failure = report_of(first);
    failure.notes = {origin, "the system is flaky: this failure did not repeat"};
    return failure;
  }

  Loop loop_;
  const EventOptions& options_;
  std::uint16_t subject_;
  OrderingTracker orderings_;
  SimulationSummary summary_;
  std::vector<std::vector<std::string>> values_;
};

}  // namespace

Ending run_once(Machine& machine, const EventOptions& options) {
  OrderingTracker orderings(options.steer ? options.strength : 0);
  return Loop(machine).run(options, options.seed, steered_share(options, 0), orderings);
}

Ending replay_once(Machine& machine, const Trace& trace) {
  return Loop(machine).follow(trace, Loop::Match::kEvent);
}

SimulationSummary run_many(Machine& machine, const EventOptions& options,
                           const std::source_location& where) {
  const std::uint16_t subject = subject_of(options.name, where);
  Simulation simulation(machine, options, subject);
  const auto key = key_to_replay(ReplayKey::Kind::kEvents, subject, options.replay);
  return key ? simulation.replay(*key) : simulation.run();
}

}  // namespace detail::events

std::uint64_t SimulationSummary::count_of(const std::string& event) const {
  const auto found = std::ranges::find(orderings.events, event);
  return found == orderings.events.end() ? 0 : counts[found - orderings.events.begin()];
}

std::string to_string(const SimulationSummary& summary) {
  constexpr std::size_t kMissingShown = 5;
  const Orderings& orderings = summary.orderings;
  std::string text = fmt::format("{} runs, {} steps, {:.3f} ms", summary.runs, summary.steps,
                                 summary.time.count());
  for (std::size_t i = 0; i < summary.counts.size(); ++i)
    text += fmt::format("\n  {}: {}", orderings.events[i], summary.counts[i]);
  if (orderings.strength == 0) return text;
  text += fmt::format("\n{} of {} orderings of {} events occurred", orderings.count(),
                      orderings.occurred.size(), orderings.strength);
  for (const Orderings::Names& ordering : orderings.missing(kMissingShown))
    text += fmt::format("\n  missing: {}", fmt::join(ordering, ", "));
  return text;
}

}  // namespace tway
