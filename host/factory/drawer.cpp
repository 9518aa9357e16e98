#include "tway/factory/drawer.hpp"

#include <fmt/format.h>

#include "factory/unfolding.hpp"
#include "tway/error.hpp"

namespace tway::detail::factory {
namespace {

struct AllWaves {
  explicit AllWaves(const NodePtr& root) : unfolding(root) {
    for (int depth = 0; unfolding.reaches(depth); ++depth) {
      if (std::optional<Wave> wave = unfolding.wave(depth)) waves.push_back(std::move(*wave));
    }
    if (waves.empty()) throw Error(Error::Kind::kBadInput, "the factory has no cases to draw");
  }

  Unfolding unfolding;
  std::vector<Wave> waves;
};

int choose_below(std::size_t count, const ChooseOne& choose) {
  const std::size_t choice = count == 1 ? 0 : choose(count);
  if (choice < count) return static_cast<int>(choice);
  throw Error(Error::Kind::kBadInput, fmt::format("choice {} is not below {}", choice, count));
}

}  // namespace

std::function<std::optional<AnyValue>(const ChooseOne&)> drawer_of(const NodePtr& node) {
  return [all = std::make_shared<const AllWaves>(node)](
             const ChooseOne& choose) -> std::optional<AnyValue> {
    const Wave& wave = all->waves[choose_below(all->waves.size(), choose)];
    Choices choices = wave.path_to(0);
    wave.complete(0, choices,
                  [&](int part) { return choose_below(wave[part].choice_count(), choose); });
    if (!wave.all_filters_accept(choices)) return std::nullopt;
    return wave.try_build(0, choices).value;
  };
}

}  // namespace tway::detail::factory
