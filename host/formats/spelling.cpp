#include "formats/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cstdlib>
#include <numeric>

#include "formats/text.hpp"

namespace tway::formats {
namespace {

// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1), last(before), next(before);
  std::iota(last.begin(), last.end(), 0);
  for (std::size_t i = 0; i < a.size(); ++i) {
    next[0] = i + 1;
    for (std::size_t j = 0; j < b.size(); ++j) {
      next[j + 1] = std::min({next[j] + 1, last[j + 1] + 1, last[j] + (a[i] == b[j] ? 0 : 1)});
      if (i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j]) {
        next[j + 1] = std::min(next[j + 1], before[j - 1] + 1);
      }
    }
    before.swap(last);
    last.swap(next);
  }
  return last.back();
}

std::size_t after_character(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && (text[at] & 0xC0) == 0x80;) ++at;
  return at;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  // A program that embeds the library may have set a locale with a decimal comma.
  static auto* const kPlainLocale = newlocale(LC_ALL_MASK, "C", nullptr);
  const std::string whole(text);
  char* end = nullptr;
  const double number = strtod_l(whole.c_str(), &end, kPlainLocale);
  if (whole.empty() || end != whole.c_str() + whole.size()) return std::nullopt;
  return number;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && is_digit(text[1])) text.remove_prefix(1);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t kLongest = 64;
  if (word.size() > kLongest) return "";
  const std::string lower = ascii_lowercase(trimmed(word));
  const std::string* nearest = nullptr;
  std::size_t bound = (lower.size() + 1) / 3 + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() >= lower.size() + bound) continue;
    const std::size_t distance = edit_distance(lower, ascii_lowercase(candidate));
    if (distance >= bound) continue;
    bound = distance;
    nearest = &candidate;
  }
  return nearest == nullptr ? "" : fmt::format("; did you mean {}?", excerpt(*nearest));
}

// Only the latest star ever needs to take more, so there is no deeper backtracking.
bool is_like(std::string_view text, std::string_view pattern) {
  std::size_t at = 0, next = 0, after_star = 0, star_end = 0;
  while (at < text.size()) {
    const bool has_next = next < pattern.size();
    if (has_next && pattern[next] == '*') {
      after_star = ++next;
      star_end = at;
    } else if (has_next && (pattern[next] == '?' || pattern[next] == text[at])) {
      at = pattern[next++] == '?' ? after_character(text, at) : at + 1;
    } else if (after_star > 0) {
      next = after_star;
      at = star_end = after_character(text, star_end);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

}  // namespace tway::formats
