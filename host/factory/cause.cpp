#include "factory/cause.hpp"

#include <algorithm>

namespace tway::detail::factory {
namespace {

constexpr int kMostRuns = 256;
// Most sets cost no run, since a variation that passed holds them.
constexpr int kMostSmallerSets = 100'000;

}  // namespace

CauseSearch::CauseSearch(const Wave& wave, int part, const Choices& failing,
                         const std::vector<Choices>& passed, Finder passes)
    : wave_(wave), part_(part), passed_(passed), passes_(std::move(passes)) {
  for (int inner = part; inner < wave[part].end; ++inner) {
    const int count = wave[inner].choice_count();
    if (failing[inner] == kUnset || count == 1) continue;
    all_.push_back({.part = inner, .choice = failing[inner]});
    runs_ = std::clamp(count, runs_, kMostRuns);
  }
}

bool CauseSearch::is_cause(std::span<const Pick> picks) {
  if (std::ranges::any_of(passed_, [&](const Choices& known) { return has_picks(known, picks); }))
    return false;
  const Variations variations(wave_, part_, picks);
  return !(variations.count() <= 2 * runs_ ? variations.search_all(passes_)
                                           : variations.search_some(runs_, random_, passes_));
}

std::vector<Pick> CauseSearch::with_implied(std::span<const Pick> picks) const {
  Choices choices = wave_.path_to(part_);
  for (const Pick pick : picks) wave_.pin(pick, choices);
  std::vector<Pick> more = all_;
  std::erase_if(more, [&](Pick pick) { return choices[pick.part] == kUnset; });
  return more;
}

std::vector<Pick> CauseSearch::without_implied(std::span<const Pick> picks) const {
  std::vector<Pick> fewer;
  for (const Pick pick : picks) {
    if (!fewer.empty() && wave_.contains(fewer.back().part, pick.part)) fewer.pop_back();
    fewer.push_back(pick);
  }
  return fewer;
}

std::vector<Pick> CauseSearch::minimal() {
  std::vector<Pick> cause = all_;
  for (auto step = std::ssize(cause); step > 0; step = step == 1 ? 0 : (step + 1) / 2) {
    // From the back, so that an alternative is let go after the levels that imply it.
    for (auto end = std::ssize(cause); end > 0; end -= step) {
      std::vector<Pick> rest = cause;
      rest.erase(rest.begin() + std::max<std::ptrdiff_t>(end - step, 0), rest.begin() + end);
      rest = with_implied(rest);
      if (rest.size() < cause.size() && is_cause(rest)) cause = std::move(rest);
    }
  }
  return without_implied(cause);
}

std::vector<Pick> CauseSearch::smallest(std::vector<Pick> known,
                                        const std::function<bool()>& may_go_on) {
  int sets = 0;
  for (std::size_t size = 1; size < known.size(); ++size) {
    std::vector<char> taken(all_.size());
    std::fill_n(taken.begin(), size, 1);
    do {
      if (++sets > kMostSmallerSets || !may_go_on()) return known;
      std::vector<Pick> picks;
      for (std::size_t index = 0; index < all_.size(); ++index) {
        if (taken[index] != 0) picks.push_back(all_[index]);
      }
      if (is_cause(picks)) return without_implied(picks);
    } while (std::ranges::prev_permutation(taken).found);
  }
  return known;
}

}  // namespace tway::detail::factory
