#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "formats/text.hpp"

namespace tway::formats {

/// A cursor over a format made of numbers and signs. Each call first skips blanks and line ends.
class Scanner {
 public:
  explicit Scanner(const Text& text) : text_(text), view_(text.view()) {}

  /// The next character, or '\0' at the end.
  char peek();
  bool at_end() { return peek() == '\0'; }
  /// Takes `token` if it comes next.
  bool take(std::string_view token);
  /// Takes everything up to the end of the line.
  std::string_view take_line();
  /// Takes a number from `least` to `most`. `what` names it in the error.
  std::int64_t number(std::string_view what, std::int64_t least, std::int64_t most);
  /// Takes a number of at least `least`. One above `limit` is too large rather than malformed.
  std::int64_t count(std::string_view what, std::int64_t least, std::int64_t limit);

  /// Of the next token, in constant time.
  Location location();
  [[noreturn]] void fail_expecting(std::string_view what);

 private:
  struct Integer {
    std::int64_t value = 0;  // the largest there is, if the digits overflow
    std::size_t length = 0;  // 0 if no integer comes next
  };

  Integer peek_integer();

  const Text& text_;
  std::string_view view_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  int line_ = 1;
};

}  // namespace tway::formats
