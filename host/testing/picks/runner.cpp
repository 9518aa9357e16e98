// Runs a property. A replay key holds the number of the entry, and then the picks.
#include <deque>

#include "testing/picks/case_stream.hpp"
#include "testing/picks/observations.hpp"
#include "testing/picks/reps.hpp"
#include "testing/picks/shrinker.hpp"

namespace tway::detail::picks {
namespace {

constexpr int kReruns = 5;
constexpr int kMaxStrength = 6;

class Runner {
 public:
  Runner(const Property& property, const CheckOptions& options, std::uint16_t subject)
      : property_(property), options_(options), subject_(subject) {}

  CheckSummary replay(const ReplayKey& key) {
    if (key.numbers.empty() || key.numbers.front() >= property_.entries.size())
      refuse_definition("the replay key names no entry of this check");
    summary_.cases = 1;
    const auto [failure, failed] =
        rerun(key.numbers.front(), {key.numbers.begin() + 1, key.numbers.end()});
    if (failed) throw TestFailure(failure);
    if (options_.replay.empty()) return summary_;
    throw TestFailure({.message = "the replayed case passes; now remove the option `replay`",
                       .values = failure.values});
  }

  CheckSummary run() {
    const std::uint64_t reps = scaled_reps(options_.reps);
    Random random(options_.seed);
    std::vector<std::size_t> open;
    for (const Builder& entry : property_.entries) {
      open.push_back(streams_.size());
      const CaseStream::Plan plan{.seed = random.next(),
                                  .strength = options_.strength,
                                  .covering_cases = reps / 2 / property_.entries.size(),
                                  .max_picks = options_.max_picks};
      streams_.emplace_back(entry, plan).build_default();
      test(open.back(), CaseStream::Origin::kDefault);
    }
    while (summary_.cases - streams_.size() < reps && !open.empty()) {
      const auto chosen = open.begin() + up_to(open.size() - 1, random);
      if (const auto origin = streams_[*chosen].build_next()) {
        test(*chosen, *origin);
      } else {
        open.erase(chosen);
      }
    }
    return concluded();
  }

 private:
  /// Tests the value that was built last.
  std::optional<Failure> failure_in(Trial trial) const {
    try {
      const bool passed = property_.passes(trial);
      if (passed && !trial.error()) return std::nullopt;
      return Failure{.message = trial.error().value_or("the test returned false")};
    } catch (...) {
      return Failure{.message = message_of(std::current_exception()),
                     .thrown = std::current_exception()};
    }
  }

  void test(std::size_t entry, CaseStream::Origin origin) {
    ++summary_.cases;
    summary_.covering_cases += origin == CaseStream::Origin::kCovering ? 1 : 0;
    observations_.case_is_random = origin == CaseStream::Origin::kRandom;
    if (const std::optional<Failure> failure = failure_in({&observations_, nullptr}))
      throw TestFailure(explained(*failure, entry, streams_[entry].picks()));
  }

  /// Builds the case, and reports it as this failure's.
  [[nodiscard]] Failure with_case(Failure failure, std::size_t entry, const Picks& picks) const {
    failure.cases = summary_.cases;
    failure.values = build_exactly(property_.entries[entry], picks);
    const std::string whole = property_.show();
    const bool names_say_all =
        !failure.values.empty() && (whole == "?" || whole == failure.values.back().value ||
                                    failure.values.size() == property_.parts);
    if (!names_say_all) failure.values.insert(failure.values.begin(), {.name = "", .value = whole});
    ReplayKey key{.kind = ReplayKey::Kind::kPicks, .subject = subject_, .numbers = picks};
    key.numbers.insert(key.numbers.begin(), entry);
    failure.key = to_string(key);
    return failure;
  }

  /// The report of a case with its log, and whether it failed.
  [[nodiscard]] std::pair<Failure, bool> rerun(std::size_t entry, const Picks& picks) const {
    Failure report = with_case({}, entry, picks);
    const std::optional<Failure> failure = failure_in({nullptr, &report.notes});
    if (failure) {
      report.message = failure->message;
      report.thrown = failure->thrown;
    }
    return {std::move(report), failure.has_value()};
  }

  [[nodiscard]] Failure explained(const Failure& first, std::size_t entry,
                                  const Picks& picks) const {
    const Picks smallest = shrunk(
        property_.entries[entry], [&] { return failure_in({nullptr, nullptr}).has_value(); }, picks,
        options_.max_shrinks);
    for (int i = 0; i < kReruns; ++i) {
      if (auto [report, failed] = rerun(entry, smallest); failed) return std::move(report);
    }
    Failure report = with_case(first, entry, picks);
    report.notes = {"the test is flaky: this is its first failure, which did not repeat"};
    return report;
  }

  CheckSummary concluded() {
    summary_.exhausted = true;
    for (const CaseStream& stream : streams_) {
      summary_.exhausted = summary_.exhausted && stream.is_exhausted();
      // An entry with nothing to cover, such as a plain example, does not hold the others back.
      const int strength = stream.strength_reached();
      if (strength > 0 && (summary_.strength == 0 || strength < summary_.strength))
        summary_.strength = strength;
    }
    if (std::optional<Failure> failure = observations_.judged(summary_.exhausted))
      throw TestFailure(std::move(*failure));
    summary_.sometimes = std::move(observations_.sometimes);
    return summary_;
  }

  const Property& property_;
  const CheckOptions& options_;
  std::uint16_t subject_;
  std::deque<CaseStream> streams_;
  Observations observations_;
  CheckSummary summary_;
};

}  // namespace

CheckSummary run(const Property& property, const CheckOptions& options,
                 const std::source_location& where) {
  if (property.entries.empty()) refuse_definition("a check needs at least one example");
  if (options.strength < 0 || options.strength > kMaxStrength)
    refuse_definition("the strength of a check must be from 0 to 6");
  const std::uint16_t subject = subject_of(options.name, where);
  Runner runner(property, options, subject);
  const auto key = key_to_replay(ReplayKey::Kind::kPicks, subject, options.replay);
  return key ? runner.replay(*key) : runner.run();
}

}  // namespace tway::detail::picks
