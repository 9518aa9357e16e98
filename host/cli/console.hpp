// Messages on standard error, and the way that figures are worded in them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "tway/model.hpp"

namespace tway::cli {

/// How many rows or tuples a message lists before it only counts them.
inline constexpr std::size_t kMostListed = 10;

/// Writes to standard error as it stands. A failure there has nowhere to be reported.
void write_to_stderr(std::string_view text);
/// One line on standard error, after the program's name.
void say(std::string_view message);
void warn(std::string_view message);

/// "1,234,567"
std::string grouped(std::uint64_t number);
/// "1 row", "2 rows"
std::string counted(std::uint64_t number, std::string_view noun);
/// "12 ms", "3.4 s", "5.0 min"
std::string duration_text(double seconds);
/// "1.5 GiB"
std::string size_text(std::uint64_t bytes);
/// Rounded down, so that an incomplete array never shows 100%.
std::string percent_text(double percent);
/// "3", or "mixed" if the goal is more than one strength over all parameters.
std::string strength_text(const Model& model);
/// "p1=0, p3=2"
std::string tuple_text(const Model& model, std::span<const Cell> tuple);

}  // namespace tway::cli
