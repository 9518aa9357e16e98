#include "testing/events/loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tway/error.hpp"

namespace tway {
namespace detail::events {
namespace {

constexpr std::uint64_t kMostSteps = 20'000'000;

[[noreturn]] void refuse_trace(std::size_t index, const std::string& reason) {
  throw Error(Error::Kind::kBadInput,
              fmt::format("step {} of the trace does not fit: {}", index + 1, reason));
}

}  // namespace

double rounded_gap(double gap) {
  return static_cast<float>(std::min<double>(gap, std::numeric_limits<float>::max()));
}

template <class Action>
bool Loop::guarded(const Action& action) {
  try {
    const std::string* const invariant = action();
    if (invariant == nullptr) return true;
    ending_.stop = EventStop::kInvariantBroken;
    ending_.message = fmt::format("the invariant {:?} does not hold", *invariant);
  } catch (const picks::Rejection&) {
    was_rejected_ = true;
  } catch (...) {
    ending_.stop = EventStop::kThrew;
    ending_.thrown = std::current_exception();
    ending_.message = message_of(ending_.thrown);
  }
  return false;
}

bool Loop::start() {
  ending_.trace.clear();
  ending_ = {.trace = std::move(ending_.trace)};
  time_ = 0;
  was_rejected_ = false;
  return guarded([&] {
    machine_.start();
    return machine_.broken_invariant();
  });
}

bool Loop::gather_offers() {
  offers_.clear();
  const auto ask = [&] {
    machine_.add_offers(offers_);
    return nullptr;
  };
  if (!guarded(ask)) return false;
  if (machine_.event_count() > kMostEvents) {
    throw Error(Error::Kind::kTooLarge,
                "a system can have 4,096 events; take their details from Moment::pick");
  }
  rate_up_to_.clear();
  double rate = 0;
  for (const auto& [event, period] : offers_) {
    rate += 1 / period;
    if (!(period > 0 && std::isfinite(period) && std::isfinite(rate))) {
      throw Error(Error::Kind::kBadInput,
                  fmt::format("the period of {} is {} ms, and must be positive and finite",
                              machine_.name_of(event), period));
    }
    rate_up_to_.push_back(rate);
  }
  return true;
}

bool Loop::take_step(std::size_t offer, double gap) {
  const EventId event = offers_[offer].event;
  time_ += gap;
  ending_.trace.push_back({.event = event, .offer = static_cast<std::uint32_t>(offer), .gap = gap});
  if (values_ != nullptr) values_->emplace_back();
  return guarded([&] {
    Moment now(*this);
    machine_.apply(event, now);
    return machine_.broken_invariant();
  });
}

std::size_t Loop::natural_choice() {
  const double point = picks::fraction(random_) * rate_up_to_.back();
  return std::count_if(rate_up_to_.begin(), rate_up_to_.end() - 1,
                       [&](double rate) { return rate <= point; });
}

/// Evenly among the events that end a missing ordering or, if none does, among all.
std::size_t Loop::steered_choice(OrderingTracker& orderings) {
  std::size_t choice = picks::up_to(offers_.size() - 1, random_);
  for (std::size_t offer = 0, novel = 0; offer < offers_.size(); ++offer) {
    if (orderings.is_novel(offers_[offer].event) && picks::up_to(novel++, random_) == 0)
      choice = offer;
  }
  return choice;
}

const Ending& Loop::run(const EventOptions& options, std::uint64_t seed, double steered_share,
                        OrderingTracker& orderings) {
  if (options.max_steps > kMostSteps)
    throw Error(Error::Kind::kTooLarge, "a run can have at most 20,000,000 steps");
  if (!(options.max_time.count() >= 0)) picks::refuse_definition("a time limit cannot be negative");
  random_ = picks::Random(seed);
  followed_ = nullptr;
  values_ = nullptr;
  orderings.start_run();
  const auto stopped = [&](EventStop stop) -> const Ending& {
    ending_.stop = stop;
    return ending_;
  };
  for (bool goes_on = start(); goes_on;) {
    if (ending_.trace.size() == options.max_steps) return stopped(EventStop::kStepLimit);
    if (!gather_offers()) break;
    if (offers_.empty()) return stopped(EventStop::kNothingOnOffer);
    orderings.widen(machine_.event_count());
    // Which event comes first has no bearing on when, so a steered trace is still a possible one.
    const double gap =
        rounded_gap(std::abs(std::log(1 - picks::fraction(random_))) / rate_up_to_.back());
    if (time_ + gap > options.max_time.count()) return stopped(EventStop::kTimeLimit);
    const bool steers = steered_share > 0 && picks::fraction(random_) < steered_share;
    const std::size_t offer = steers ? steered_choice(orderings) : natural_choice();
    orderings.add(offers_[offer].event);
    goes_on = take_step(offer, gap);
  }
  if (was_rejected_) picks::refuse_definition("only an arbitrary can reject its picks");
  return ending_;
}

const Ending& Loop::follow(const Trace& trace, Match match,
                           std::vector<std::vector<std::string>>* values) {
  values_ = values;
  double gap = 0;
  bool goes_on = start() && gather_offers();
  for (std::size_t index = 0; goes_on && index < trace.size(); ++index) {
    const Step& step = trace[index];
    if (!(step.gap >= 0 && std::isfinite(step.gap))) refuse_trace(index, "time must go forwards");
    gap = gap == 0 ? step.gap : rounded_gap(gap + step.gap);
    const std::size_t offer =
        match == Match::kPosition
            ? step.offer
            : std::ranges::find(offers_, step.event, &Offer::event) - offers_.begin();
    if (offer >= offers_.size()) {
      if (match == Match::kLoosely) continue;
      refuse_trace(index, "its event is not on offer");
    }
    followed_ = &step;
    goes_on = take_step(offer, std::exchange(gap, 0));
    if (match != Match::kLoosely && (was_rejected_ || ending_.trace.back().picks != step.picks))
      refuse_trace(index, "its event takes other picks");
    goes_on = goes_on && gather_offers();
  }
  return ending_;
}

void Loop::draw(const picks::Builder& build) {
  Picks& made = ending_.trace.back().picks;
  if (followed_ != nullptr) {
    const std::span<const std::uint64_t> script = followed_->picks;
    script_.load(script.subspan(std::min(made.size(), script.size())));
    if (!try_build(build, picker_, script_)) Picker::reject();
  } else {
    picks::build_by_chance(build, picker_, chance_);
  }
  made.insert(made.end(), picker_.picks().begin(), picker_.picks().end());
}

}  // namespace detail::events

VirtualTime Moment::time() const { return VirtualTime(loop_.time_); }

std::size_t Moment::below(std::size_t count) {
  std::size_t number = 0;
  draw([&](Picker& picker) { number = picker.below(count); });
  if (is_reported()) note(std::to_string(number));
  return number;
}

void Moment::draw(const detail::picks::Builder& build) { loop_.draw(build); }
bool Moment::is_reported() const { return loop_.values_ != nullptr; }
void Moment::note(std::string value) { loop_.values_->back().push_back(std::move(value)); }

}  // namespace tway
