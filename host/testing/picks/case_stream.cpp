#include "testing/picks/case_stream.hpp"

#include <bit>
#include <utility>

namespace tway::detail::picks {
namespace {

constexpr std::uint64_t kOddMultiplier = 0x9e3779b97f4a7c15;
constexpr int kMostRepeats = 30;
constexpr int kMostRejectedInOrder = 20'000;

/// Where the hash is, or belongs. The size is a power of two.
std::uint64_t& place_of(std::uint64_t hash, std::vector<std::uint64_t>& table) {
  for (std::size_t i = hash >> 1;; ++i) {
    std::uint64_t& place = table[i & (table.size() - 1)];
    if (place == 0 || place == hash) return place;
  }
}

}  // namespace

CaseStream::CaseStream(Builder build, const Plan& plan)
    : build_(std::move(build)),
      random_(plan.seed),
      covering_(plan.strength, plan.covering_cases, random_),
      picker_(plan.max_picks),
      seen_(64) {}

bool CaseStream::is_new() {
  std::uint64_t hash = 0;
  for (const std::uint64_t pick : picks()) hash = std::rotl((hash + 1) * kOddMultiplier, 29) ^ pick;
  hash = kernels::scramble(hash) | 1;
  if (std::exchange(place_of(hash, seen_), hash) == hash) return false;
  if (++seen_count_ * 2 > seen_.size()) {
    for (const std::uint64_t old : std::exchange(seen_, Picks(seen_.size() * 4))) {
      if (old != 0) place_of(old, seen_) = old;
    }
  }
  return true;
}

void CaseStream::build_default() {
  const Picks picks = simplest_picks(build_);
  ScriptSource script;
  script.load(picks);
  if (!try_build(build_, picker_, script))
    refuse_definition("an arbitrary must give equal values for equal picks");
  is_new();
}

bool CaseStream::build_new_at_random() {
  for (int repeats = 0; repeats < kMostRepeats; ++repeats) {
    build_by_chance(build_, picker_, chance_);
    if (is_new()) return true;
  }
  return false;
}

bool CaseStream::build_new_in_order() {
  for (int rejections = 0; rejections < kMostRejectedInOrder;) {
    const Enumeration::Step step = enumeration_.next(build_, picker_);
    if (step == Enumeration::Step::kEnd) {
      is_exhausted_ = enumeration_.is_whole();
      break;
    }
    if (step == Enumeration::Step::kRejected) {
      ++rejections;
    } else if (is_new()) {
      return true;
    }
  }
  return false;
}

std::optional<CaseStream::Origin> CaseStream::build_next() {
  while (covering_.next_row(build_, picker_)) {
    if (try_build(build_, picker_, covering_) && is_new()) return Origin::kCovering;
  }
  if (build_new_at_random()) return Origin::kRandom;
  if (build_new_in_order()) return Origin::kEnumerated;
  return std::nullopt;
}

}  // namespace tway::detail::picks
