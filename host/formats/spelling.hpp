// What a piece of text may stand for: a number, a match of a pattern, or a misspelt name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tway::formats {

/// The number, if `strtod` in the C locale takes all of the text.
std::optional<double> parse_number(std::string_view text);
/// The number, if the text is a sign at most and then decimal digits that fit.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// "; did you mean "Colour"?" for the candidate nearest to a misspelt word, or "" if none is near.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

/// Whether all of the text fits a pattern in which `*` is any run and `?` any one character.
bool is_like(std::string_view text, std::string_view pattern);

}  // namespace tway::formats
