#include "factory/auto_filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "factory/cause.hpp"
#include "factory/names.hpp"
#include "tway/verify.hpp"

namespace tway::detail::factory {
namespace {

// Starting afresh gives fewer cases, but need never end if what throws follows no pattern. So after
// these rounds, or this share of the budget, the cases that build are kept.
constexpr int kFreshRounds = 8, kFreshShare = 20;
// For a suspect with too many variations to prove, before the next has its turn.
constexpr int kSamples = 512;
constexpr std::size_t kUndecidedToName = 10;

class ThrowLearner {
 public:
  ThrowLearner(const Columns& columns, Model model, std::uint64_t& budget)
      : columns_(columns), wave_(columns.wave()), proven_(std::move(model)), budget_(budget) {}

  Array run(const std::function<Array(const Model&)>& cover) {
    const std::uint64_t fresh_until = budget_ - budget_ / kFreshShare;
    Array good;
    for (int round = 0;; ++round) {
      Model model = proven_;
      for (const Suspect& suspect : suspects_) model.constraints.push_back(forbidding(suspect));
      if (round >= kFreshRounds || budget_ < fresh_until) model.required = good;
      const Array rows = cover(model);
      good = rows_that_build(rows);
      if (good.size() < rows.size() && budget_ > 0) continue;
      if (good.size() == rows.size() && suspects_.empty()) return good;
      if (covers_enough(good)) return good;
    }
  }

 private:
  struct Suspect {
    int thrower;
    std::vector<Pick> picks;
    double variations;
  };
  enum class Finding : std::uint8_t { kProven, kRefuted, kOpen };

  [[nodiscard]] Constraint forbidding(const Suspect& suspect) const {
    std::vector<Condition> conditions;
    for (const Pick pick : suspect.picks) conditions.push_back(columns_.is_picked(pick));
    if (conditions.empty())
      conditions.push_back(columns_.is_present(columns_.within(suspect.thrower)));
    return {.condition = !all_of(std::move(conditions))};
  }

  static bool accuses(const Suspect& suspect, const Choices& choices) {
    return choices[suspect.thrower] != kUnset && has_picks(choices, suspect.picks);
  }

  /// True as well once the budget is spent, which ends every search.
  bool builds(int part, const Choices& choices) {
    if (budget_ == 0) return true;
    --budget_;
    return wave_.all_filters_accept(choices) && wave_.try_build(part, choices).value;
  }

  [[nodiscard]] int thrower_in(const Choices& choices) const {
    for (const int guard : wave_.guards()) {
      if (choices[guard] == kUnset) continue;
      if (const int thrower = wave_.try_build(guard, choices).thrower; thrower >= 0) return thrower;
    }
    return -1;
  }

  void learn_from(const Choices& choices, int thrower) {
    if (budget_ == 0) return;
    --budget_;
    const int part = columns_.within(thrower);
    std::vector<Pick> picks =
        CauseSearch(wave_, part, choices, witnesses_[thrower], [&](const Choices& variation) {
          return builds(thrower, variation);
        }).minimal();
    const double variations = Variations(wave_, part, picks).count();
    suspects_.push_back({.thrower = thrower, .picks = std::move(picks), .variations = variations});
  }

  Array rows_that_build(const Array& rows) {
    const auto earlier = std::ssize(suspects_);
    Array good;
    for (const Row row : rows) {
      const Choices choices = columns_.choices_of(row);
      const int thrower = thrower_in(choices);
      const auto explains = [&](const Suspect& suspect) { return accuses(suspect, choices); };
      if (thrower < 0) {
        good.push_back(row);
      } else if (std::none_of(suspects_.begin() + earlier, suspects_.end(), explains)) {
        learn_from(choices, thrower);
      }
    }
    if (std::ssize(suspects_) == earlier) return good;
    for (const Row row : good) {
      const Choices choices = columns_.choices_of(row);
      std::erase_if(suspects_, [&](const Suspect& suspect) {
        if (!accuses(suspect, choices)) return false;
        witnesses_[suspect.thrower].push_back(choices);
        return true;
      });
    }
    return good;
  }

  Finding examine(const Suspect& suspect) {
    const Variations variations(wave_, columns_.within(suspect.thrower), suspect.picks);
    bool is_refuted = false;
    const Finder found = [&](const Choices& choices) {
      if (budget_ == 0) return true;
      is_refuted = builds(suspect.thrower, choices);
      if (is_refuted) witnesses_[suspect.thrower].push_back(choices);
      return is_refuted;
    };
    if (suspect.variations <= static_cast<double>(budget_)) {
      return variations.search_all(found) ? Finding::kRefuted : Finding::kProven;
    }
    return variations.search_some(kSamples, random_, found) && is_refuted ? Finding::kRefuted
                                                                          : Finding::kOpen;
  }

  /// Proves or refutes one suspect, preferring those that stand in the way of a missing tuple.
  Finding settle_one(const Verdict& verdict) {
    std::vector<Choices> missing;
    for (const std::vector<Cell>& tuple : verdict.missing_examples) {
      Choices& choices = missing.emplace_back(wave_.path_to(columns_.root()));
      for (const Cell cell : tuple) columns_.pin(cell, choices);
    }
    std::ranges::stable_sort(suspects_, {}, &Suspect::variations);
    std::ranges::stable_partition(suspects_, [&](const Suspect& suspect) {
      return std::ranges::any_of(missing,
                                 [&](const Choices& one) { return accuses(suspect, one); });
    });
    while (budget_ > 0 && !suspects_.empty()) {
      for (auto suspect = suspects_.begin(); suspect != suspects_.end(); ++suspect) {
        const Finding finding = examine(*suspect);
        if (finding == Finding::kOpen) continue;
        if (finding == Finding::kProven) proven_.constraints.push_back(forbidding(*suspect));
        suspects_.erase(suspect);
        return finding;
      }
    }
    return Finding::kOpen;
  }

  /// False if a suspect turns out wrong, so that more rows are possible.
  bool covers_enough(const Array& good) {
    for (;;) {
      Verdict verdict;
      try {
        verdict = verify(proven_, good, {.max_examples = kUndecidedToName});
      } catch (const Error& error) {
        if (error.kind() != Error::Kind::kNoValidRow) throw;
      }
      if (verdict.missing == 0) return true;
      const Finding finding = settle_one(verdict);
      if (finding == Finding::kRefuted) return false;
      if (finding == Finding::kOpen) throw undecided(verdict);
    }
  }

  [[nodiscard]] Error undecided(const Verdict& verdict) const {
    std::string text = fmt::format(
        "an auto filter ran out of trial builds. Raise CaseOptions::trial_builds, move what throws "
        "into a smaller synthesis, or use a filter. Undecided tuples: {}",
        verdict.missing);
    for (const std::vector<Cell>& tuple : verdict.missing_examples) {
      std::vector<Pick> picks;
      for (const Cell cell : tuple) picks.push_back(columns_.pick_of(cell));
      std::erase_if(picks, [](Pick pick) { return pick.choice == kUnset; });
      text += "\n  " + on_one_line(show_picks(wave_, picks));
    }
    if (verdict.missing > verdict.missing_examples.size()) text += "\n  ...";
    return {Error::Kind::kTooLarge, text};
  }

  const Columns& columns_;
  const Wave& wave_;
  Model proven_;  ///< with the tuples that are known to throw forbidden
  std::uint64_t& budget_;
  std::vector<Suspect> suspects_;
  std::map<int, std::vector<Choices>> witnesses_;  ///< for each part, what refuted its suspects
  kernels::Random random_{2};
};

}  // namespace

Array cover_without_throws(const Columns& columns, Model model,
                           const std::function<Array(const Model&)>& cover,
                           std::uint64_t& trial_builds) {
  const auto applies = [&](int guard) { return columns.within(guard) >= 0; };
  if (std::ranges::none_of(columns.wave().guards(), applies)) return cover(model);
  return ThrowLearner(columns, std::move(model), trial_builds).run(cover);
}

}  // namespace tway::detail::factory
