#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tway/error.hpp"
#include "tway/formats.hpp"

namespace tway::formats {

/// A decoded source: valid UTF-8 with no byte order mark, in which every line end is '\n'.
class Text {
 public:
  explicit Text(Source source);

  [[nodiscard]] std::string_view view() const { return content_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Counts lines from the start, so keep it off paths that run for every token.
  [[nodiscard]] Location locate(std::size_t offset) const;
  [[noreturn]] void fail(std::size_t offset, const std::string& message,
                         Error::Kind kind = Error::Kind::kBadInput) const;

 private:
  std::string content_;
  std::string name_;
};

/// Locates many offsets in a text, without counting its lines each time.
class LineIndex {
 public:
  explicit LineIndex(const Text& text);
  [[nodiscard]] Location locate(std::size_t offset) const;

 private:
  const Text& text_;
  std::vector<std::size_t> starts_;
  mutable std::size_t last_offset_ = 0;
  mutable int last_column_ = 1;
};

inline constexpr std::string_view kDigits = "0123456789";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// Whether there is something, and all of it is among `allowed`.
constexpr bool consists_of(std::string_view text, std::string_view allowed) {
  return !text.empty() && text.find_first_not_of(allowed) == std::string_view::npos;
}

/// The pieces between separators, as views of `text`. There is always at least one.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::string_view trimmed(std::string_view text);
std::string ascii_lowercase(std::string_view text);
/// In lower case, with its dot.
std::string extension_of(const std::string& path);
/// A piece of a user's file for a message: in quotes, cut short, with control characters escaped.
std::string excerpt(std::string_view text);

}  // namespace tway::formats
