#include "testing/picks/observations.hpp"

#include <fmt/format.h>

#include <cmath>

#include "testing/picks/reps.hpp"

namespace tway {
namespace {

void add(bool condition, Tally& tally) { ++(condition ? tally.yes : tally.no); }

template <class Map>
auto& entry_for(std::string_view key, Map& map, const typename Map::mapped_type& first) {
  const auto found = map.find(key);
  return (found != map.end() ? found : map.emplace(key, first).first)->second;
}

bool fits(const Tally& tally, double probability, bool exactly) {
  constexpr double kDeviations = 3.29;  // true odds fail once in a thousand seeds
  constexpr double kLeastExpected = 5;  // below this, the normal approximation is poor
  const auto count = static_cast<double>(tally.yes + tally.no);
  if (!exactly && count * std::min(probability, 1 - probability) < kLeastExpected) return true;
  const double tolerance =
      exactly ? 1e-9 : kDeviations * std::sqrt(probability * (1 - probability) / count);
  return std::abs(static_cast<double>(tally.yes) / count - probability) <= tolerance;
}

}  // namespace

bool Trial::sometimes(std::string_view key, bool condition) {
  if (observations_ != nullptr) add(condition, entry_for(key, observations_->sometimes, {}));
  return condition;
}

bool Trial::odds(std::string_view key, double probability, bool condition) {
  if (!(probability >= 0 && probability <= 1))
    detail::picks::refuse_definition("a probability must be from 0 to 1");
  if (observations_ == nullptr) return condition;
  auto& odds = entry_for(key, observations_->odds, {.probability = probability});
  if (odds.probability != probability)
    detail::picks::refuse_definition("the odds under one key must not change");
  add(condition, odds.all);
  if (observations_->case_is_random) add(condition, odds.random);
  return condition;
}

std::optional<Failure> detail::picks::Observations::judged(bool exhausted) const {
  Failure failure;
  const bool is_full_run = reps_scale() >= 1;
  for (const auto& [key, tally] : sometimes) {
    failure.notes.push_back(fmt::format("  {}: {} true, {} false", key, tally.yes, tally.no));
    if (is_full_run && failure.message.empty() && (tally.yes == 0 || tally.no == 0))
      failure.message = fmt::format("sometimes({:?}) was never {}", key, tally.yes == 0);
  }
  for (const auto& [key, seen] : odds) {
    const Tally& tally = exhausted ? seen.all : seen.random;
    if (failure.message.empty() && !fits(tally, seen.probability, exhausted)) {
      failure.message = fmt::format("odds({:?}) should be {}, but it held {} times in {}", key,
                                    seen.probability, tally.yes, tally.yes + tally.no);
    }
  }
  if (failure.message.empty()) return std::nullopt;
  return failure;
}

}  // namespace tway
