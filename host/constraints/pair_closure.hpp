// Minimal forbidden tuples where none has more than two literals, as among nested alternatives.
// A matrix of bits then does in milliseconds what takes `Closure` seconds.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "constraints/layout.hpp"

namespace tway {

/// What `Closure::close` would give. Nothing if a longer tuple is given or may follow, if no row is
/// valid, or if it takes more than `budget` steps. Takes the steps off `budget`.
std::optional<std::vector<Tuple>> close_pairs(const Layout& layout, std::span<const Tuple> given,
                                              std::span<const int> columns, std::int64_t& budget);

}  // namespace tway
