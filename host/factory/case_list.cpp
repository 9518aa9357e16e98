#include <fmt/format.h>

#include <mutex>

#include "factory/cause.hpp"
#include "factory/cover.hpp"
#include "factory/keys.hpp"
#include "factory/names.hpp"
#include "factory/unfolding.hpp"
#include "tway/factory/cases.hpp"

namespace tway::detail::factory {
namespace {

struct WaveCase {
  const Wave& wave;
  Choices choices;
};

/// Whether the test fails. What it throws is left in `thrown`.
bool fails(const ErasedTest& test, AnyValue value, std::exception_ptr& thrown) {
  try {
    return !test.passes(std::move(value));
  } catch (...) {
    thrown = std::current_exception();
    return true;
  }
}

std::optional<AnyValue> value_if_any(const Wave& wave, const Choices& choices) {
  if (!wave.all_filters_accept(choices)) return std::nullopt;
  try {
    return wave.build(0, choices);
  } catch (...) {
    return std::nullopt;
  }
}

void add_cause(const WaveCase& failing, const ErasedTest& test, std::uint64_t reruns,
               Failure& failure) {
  std::vector<Choices> passed;
  bool ran_out = false;
  CauseSearch search(failing.wave, 0, failing.choices, passed, [&](const Choices& choices) {
    if (choices == failing.choices) return false;
    if (reruns == 0) return ran_out = true;
    std::optional<AnyValue> value = value_if_any(failing.wave, choices);
    if (!value) return false;
    --reruns;
    if (std::exception_ptr ignored; fails(test, std::move(*value), ignored)) return false;
    passed.push_back(choices);
    return true;
  });
  std::vector<Pick> cause = search.minimal();
  if (ran_out) failure.notes.emplace_back("the reruns ran out, so the cause may be smaller");
  if (cause.empty()) failure.notes.emplace_back("no variation that was run passes");
  cause = search.smallest(std::move(cause), [&] { return reruns > 0; });
  failure.cause = show_picks(failing.wave, cause);
}

}  // namespace

class CaseList::State {
 public:
  State(const NodePtr& root, int strength, const CaseOptions& options,
        const std::source_location& where)
      : unfolding_(root),
        strength_(strength),
        options_(options),
        subject_(subject_of(options.name, where)) {
    if (strength < 0)
      throw Error(Error::Kind::kBadInput, fmt::format("a strength of {} is below 0", strength));
    if (const auto key = key_to_replay(ReplayKey::Kind::kFactory, subject_, options.replay))
      replay(*key);
  }

  [[nodiscard]] bool is_replay() const { return replayed_.has_value(); }
  [[nodiscard]] std::uint64_t reruns() const { return options_.reruns; }

  /// How many cases there are, or any number above `index` if there are more than that.
  std::size_t count_past(std::size_t index) {
    if (is_replay()) return 1;
    const std::scoped_lock lock(mutex_);
    while (count_ <= index && !is_done_) add_wave();
    return count_;
  }

  WaveCase at(std::size_t index) {
    if (index >= count_past(index))
      throw Error(Error::Kind::kBadInput, fmt::format("there is no case at index {}", index));
    if (is_replay()) return {.wave = *replayed_wave_, .choices = *replayed_};
    const std::scoped_lock lock(mutex_);
    auto covered = waves_.begin();
    for (; index >= covered->size(); ++covered) index -= covered->size();
    return {.wave = covered->wave(), .choices = covered->choices(index)};
  }

  [[nodiscard]] std::string key_of(const WaveCase& one) const {
    return to_string(ReplayKey{.kind = ReplayKey::Kind::kFactory,
                               .subject = subject_,
                               .numbers = pack_choices(one.wave, one.choices)});
  }

 private:
  void add_wave() {
    is_done_ = strength_ == 0 || !unfolding_.reaches(next_depth_);
    if (is_done_) return;
    if (std::optional<Wave> wave = unfolding_.wave(next_depth_))
      count_ += waves_.emplace_back(std::move(*wave), strength_, options_).size();
    ++next_depth_;
  }

  void replay(const ReplayKey& key) {
    if (!key.numbers.empty() && key.numbers.front() < kUnlimited)
      replayed_wave_ = unfolding_.wave(static_cast<int>(key.numbers.front()));
    if (replayed_wave_) replayed_ = unpack_choices(*replayed_wave_, key.numbers);
    if (replayed_) return;
    throw Error(Error::Kind::kBadInput,
                fmt::format("the replay key {} names no case of this factory; has it changed?",
                            to_string(key)));
  }

  Unfolding unfolding_;
  int strength_;
  CaseOptions options_;
  std::uint16_t subject_;
  std::optional<Wave> replayed_wave_;
  std::optional<Choices> replayed_;

  std::mutex mutex_;
  std::deque<CoveredWave> waves_;
  std::size_t count_ = 0;
  int next_depth_ = 0;
  bool is_done_ = false;
};

CaseList::CaseList(const NodePtr& root, int strength, const CaseOptions& options,
                   const std::source_location& where)
    : state_(std::make_shared<State>(root, strength, options, where)) {}

bool CaseList::has(std::size_t index) const { return state_ && index < state_->count_past(index); }

std::size_t CaseList::size() const {
  return state_->count_past(std::numeric_limits<std::size_t>::max());
}

AnyValue CaseList::build(std::size_t index) const {
  const auto [wave, choices] = state_->at(index);
  return wave.build(0, choices);
}

std::vector<Shown> CaseList::parameters(std::size_t index) const {
  const auto [wave, choices] = state_->at(index);
  return show_case(wave, choices);
}

std::string CaseList::key(std::size_t index) const { return state_->key_of(state_->at(index)); }

std::string CaseList::description(std::size_t index) const {
  const std::string levels = on_one_line(parameters(index));
  return fmt::format("{}{}TWAY_REPLAY={}", levels, levels.empty() ? "" : "; ", key(index));
}

void CaseList::run(std::size_t index, const ErasedTest& test) const {
  const WaveCase one = state_->at(index);
  std::exception_ptr thrown;
  if (!fails(test, one.wave.build(0, one.choices), thrown)) return;
  if (thrown && state_->is_replay()) std::rethrow_exception(thrown);
  Failure failure{.message = thrown ? message_of(thrown) : "the test returned false",
                  .cases = index + 1,
                  .values = show_case(one.wave, one.choices),
                  .key = state_->key_of(one),
                  .thrown = thrown};
  if (!state_->is_replay() && state_->reruns() > 0) add_cause(one, test, state_->reruns(), failure);
  const std::string value = test.show(one.wave.build(0, one.choices));
  if (value.find_first_not_of("?[](), ") != std::string::npos)
    failure.notes.push_back("the value: " + value);
  throw TestFailure(std::move(failure));
}

}  // namespace tway::detail::factory
