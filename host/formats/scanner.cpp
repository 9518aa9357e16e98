#include "formats/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

namespace tway::formats {

char Scanner::peek() {
  for (; at_ < view_.size(); ++at_) {
    if (!is_space(view_[at_])) return view_[at_];
    if (view_[at_] != '\n') continue;
    ++line_;
    line_start_ = at_ + 1;
  }
  return '\0';
}

bool Scanner::take(std::string_view token) {
  if (at_end() || !view_.substr(at_).starts_with(token)) return false;
  at_ += token.size();
  return true;
}

std::string_view Scanner::take_line() {
  peek();
  const std::string_view rest = view_.substr(at_);
  const std::string_view line = rest.substr(0, rest.find('\n'));
  at_ += line.size();
  return line;
}

Scanner::Integer Scanner::peek_integer() {
  peek();
  const char* const first = view_.data() + at_;
  const char* const last = view_.data() + view_.size();
  Integer integer{.value = std::numeric_limits<std::int64_t>::max()};
  const char* const end = std::from_chars(first, last, integer.value).ptr;
  // The start of "2.5" or "3x4" is no integer.
  const bool ends_here = end == last || is_space(*end) || consists_of({end, 1}, "^,+-");
  if (ends_here) integer.length = static_cast<std::size_t>(end - first);
  return integer;
}

std::int64_t Scanner::number(std::string_view what, std::int64_t least, std::int64_t most) {
  const Integer next = peek_integer();
  if (next.length == 0 || next.value < least || next.value > most) {
    fail_expecting(fmt::format("{} ({} to {})", what, least, most));
  }
  at_ += next.length;
  return next.value;
}

std::int64_t Scanner::count(std::string_view what, std::int64_t least, std::int64_t limit) {
  const Integer next = peek_integer();
  if (next.length == 0 || next.value < least) {
    fail_expecting(fmt::format("{} ({} or more)", what, least));
  }
  if (next.value > limit) {
    text_.fail(at_,
               fmt::format("{} is {}, but the limit is {}", what,
                           excerpt(view_.substr(at_, next.length)), limit),
               Error::Kind::kTooLarge);
  }
  at_ += next.length;
  return next.value;
}

Location Scanner::location() {
  peek();
  return {.file = text_.name(), .line = line_, .column = static_cast<int>(at_ - line_start_) + 1};
}

void Scanner::fail_expecting(std::string_view what) {
  if (at_end()) {
    const std::size_t after_last_token = view_.find_last_not_of(" \t\n") + 1;
    text_.fail(after_last_token, fmt::format("expected {}, found the end of the input", what));
  }
  const std::string_view rest = view_.substr(at_);
  const std::string_view word(rest.begin(), std::ranges::find_if(rest, is_space));
  text_.fail(at_, fmt::format("expected {}, found {}", what, excerpt(word)));
}

}  // namespace tway::formats
