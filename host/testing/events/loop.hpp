// One run of a system, drawn at random or following a trace. No timer lasts from one step to the
// next, which is exact for Poisson processes.
#pragma once

#include <string>
#include <vector>

#include "testing/events/orderings.hpp"
#include "testing/picks/source.hpp"

namespace tway::detail::events {

/// Gaps that the library makes are floats, which keeps replay keys exact and short.
double rounded_gap(double gap);

class Loop {
 public:
  enum class Match : std::uint8_t {
    kEvent,     ///< a step that does not fit is an error
    kPosition,  ///< likewise, and steps name their events by position on offer
    kLoosely,   ///< events not on offer are skipped, and picks are cut to fit
  };

  explicit Loop(Machine& machine) : machine_(machine) {}

  /// That share of the steps is steered.
  const Ending& run(const EventOptions& options, std::uint64_t seed, double steered_share,
                    OrderingTracker& orderings);

  /// If `values` is given, it gets the picked values of each step.
  const Ending& follow(const Trace& trace, Match match,
                       std::vector<std::vector<std::string>>* values = nullptr);

  [[nodiscard]] Machine& machine() const { return machine_; }

 private:
  friend class tway::Moment;

  // These four are false if the run has failed.
  template <class Action>
  bool guarded(const Action& action);
  bool start();
  bool gather_offers();
  bool take_step(std::size_t offer, double gap);

  std::size_t natural_choice();
  std::size_t steered_choice(OrderingTracker& orderings);
  void draw(const picks::Builder& build);

  Machine& machine_;
  Ending ending_;
  double time_ = 0;
  std::vector<Offer> offers_;
  std::vector<double> rate_up_to_;  ///< the sum of 1 / period, up to each offer

  picks::Random random_{0};
  picks::RandomSource chance_{random_};
  picks::ScriptSource script_;
  Picker picker_;
  const Step* followed_ = nullptr;
  bool was_rejected_ = false;
  std::vector<std::vector<std::string>>* values_ = nullptr;
};

}  // namespace tway::detail::events
