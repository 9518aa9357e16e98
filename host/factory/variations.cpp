#include "factory/variations.hpp"

namespace tway::detail::factory {

Variations::Variations(const Wave& wave, int part, std::span<const Pick> held)
    : wave_(wave), part_(part), held_(wave.path_to(part)) {
  for (const Pick pick : held) wave.pin(pick, held_);
}

double Variations::count_below(int part) const {
  const Part& here = wave_[part];
  const bool is_held = held_[part] != kUnset;
  if (here.kind == Part::Kind::kLeaf) return is_held ? 1 : here.choice_count();
  const bool multiplies = here.kind == Part::Kind::kSynthesis;
  if (!multiplies && is_held) return count_below(here.children[held_[part]]);
  double count = multiplies ? 1 : 0;
  for (const int child : here.children)
    count = multiplies ? count * count_below(child) : count + count_below(child);
  return count;
}

bool Variations::search_all(const Finder& found) const {
  // An odometer whose wheels are the open choices, in the order in which they come up.
  std::vector<Pick> wheels;
  for (;;) {
    Choices choices = held_;
    std::size_t next = 0;
    wave_.complete(part_, choices, [&](int part) {
      if (next == wheels.size()) wheels.push_back({.part = part, .choice = 0});
      return wheels[next++].choice;
    });
    if (found(choices)) return true;
    while (!wheels.empty() && ++wheels.back().choice == wave_[wheels.back().part].choice_count())
      wheels.pop_back();
    if (wheels.empty()) return false;
  }
}

bool Variations::search_some(int runs, kernels::Random& random, const Finder& found) const {
  const kernels::Random offsets(random.next());
  for (int run = 0; run < runs; ++run) {
    Choices choices = held_;
    wave_.complete(part_, choices, [&](int part) {
      const int count = wave_[part].choice_count();
      choices[part] = (run + offsets.stream(part).stream(run / count).below(count)) % count;
      for (int tried = 1; tried < count && !wave_.all_filters_accept(choices); ++tried)
        choices[part] = (choices[part] + 1) % count;
      return choices[part];
    });
    if (found(choices)) return true;
  }
  return false;
}

}  // namespace tway::detail::factory
