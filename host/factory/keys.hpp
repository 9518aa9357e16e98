// A factory's replay key holds the wave, then the case's choices in pre-order as the digits of
// numbers of mixed radix. Keys are stored, so neither this nor the order of a wave's parts may
// change.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "factory/wave.hpp"

namespace tway::detail::factory {

std::vector<std::uint64_t> pack_choices(const Wave& wave, const Choices& choices);
/// Nothing unless the numbers are exactly those of some case of the wave.
std::optional<Choices> unpack_choices(const Wave& wave, std::span<const std::uint64_t> numbers);

}  // namespace tway::detail::factory
