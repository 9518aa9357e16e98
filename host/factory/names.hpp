// Choices in words. A part is called by the names on its path, as in `ops[3].kind`; a leaf with
// none is called by its number, as in `#3`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "factory/wave.hpp"
#include "tway/testing/report.hpp"

namespace tway::detail::factory {

std::vector<Shown> show_picks(const Wave& wave, std::span<const Pick> picks);
/// The levels of a whole case, and the alternatives that no level gives away.
std::vector<Shown> show_case(const Wave& wave, const Choices& choices);
/// "a = 1, b = 2"
std::string on_one_line(std::span<const Shown> values);

}  // namespace tway::detail::factory
