// Counts the cases that steering, plain chance and RapidCheck need to find each seeded fault.
#include <fmt/format.h>

#include <map>

#include "median.hpp"
#include "rival.hpp"
#include "tway/events.hpp"
#include "tway/property.hpp"

namespace tway::bench {
namespace {

constexpr int kSeeds = 21;
/// A search that has found nothing by then counts as this many cases.
constexpr std::int64_t kMostCases = 10'000;

/// The median over the seeds.
double typical(const std::function<std::uint64_t(std::uint64_t seed)>& search) {
  std::vector<double> counts;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    try {
      counts.push_back(static_cast<double>(search(seed)));
    } catch (const TestFailure& found) {
      counts.push_back(static_cast<double>(found.failure().cases));
    }
  }
  return median(counts);
}

double cases_to_find(const ValueFault& fault, int strength) {
  std::vector<Arbitrary<std::int64_t>> sources;
  for (const Input& input : fault.inputs) {
    const Arbitrary<std::int64_t> choices([input](Picker& pick) {
      return input.min + static_cast<std::int64_t>(pick.below(input.max - input.min + 1));
    });
    sources.push_back(input.is_choice ? choices : integers(input.min, input.max));
  }
  const auto inputs = from([&](Picker& pick) {
    std::vector<std::int64_t> values;
    for (const auto& source : sources) values.push_back(pick(source));
    return values;
  });
  return typical([&](std::uint64_t seed) {
    return check(inputs, [&](Inputs values) { return !fault.shows(values); },
                 {.reps = kMostCases - 1, .strength = strength, .seed = seed, .max_shrinks = 0})
        .cases;
  });
}

double runs_to_find(const EventFault& fault, bool steer) {
  const EventSystem<Store, Store::Event> system{
      .periods =
          [](const Store& store, Offers<Store::Event>& offer) {
            for (int i = 0; i < Store::kEventCount; ++i) {
              const auto event = static_cast<Store::Event>(i);
              if (store.period(event) > 0) offer(event, VirtualTime(store.period(event)));
            }
          },
      .apply = [](Store& store, Store::Event event,
                  Moment& now) { store.apply(event, now.time().count()); },
      .invariants = {{"no fault", [&](const Store& store) {
                        return store.history.empty() || !fault.shows(store);
                      }}}};
  return typical([&](std::uint64_t seed) {
    return simulate(system, {.runs = kMostCases,
                             .max_steps = kStepsOfACase,
                             .steer = steer,
                             .seed = seed,
                             .max_shrinks = 0})
        .runs;
  });
}

void run() {
  std::map<std::string, std::vector<double>> ratios;
  const auto report = [&](const auto& fault, const char* kind, double steered, double plain,
                          const std::string& rival) {
    fmt::println("| {} | {} | {} | {} | {:.3f} | {} |", fault.name, fault.needs, steered, plain,
                 steered / plain, rival);
    for (const char* group : {"all", kind}) ratios[group].push_back(steered / plain);
  };
  fmt::println("| Fault | Needs | Steered | Random | Ratio | RapidCheck |");
  fmt::println("| --- | --- | ---: | ---: | ---: | ---: |");
  for (const ValueFault& fault : value_faults()) {
    const double rival =
        typical([&](std::uint64_t seed) { return rival_cases_to_find(fault, seed, kMostCases); });
    report(fault, "value", cases_to_find(fault, CheckOptions().strength), cases_to_find(fault, 0),
           fmt::to_string(rival));
  }
  for (const EventFault& fault : event_faults())
    report(fault, "event", runs_to_find(fault, true), runs_to_find(fault, false), "");
  for (const auto& [group, all] : ratios)
    fmt::println("median ratio of {} faults ({}): {:.3f}", group, all.size(), median(all));
}

}  // namespace
}  // namespace tway::bench

int main() {  // NOLINT(bugprone-exception-escape)
  tway::bench::run();
}
