#include "formats/letter_case.hpp"

#include <utf8proc.h>

#include <array>

namespace tway::formats {

std::string uppercase(std::string_view text) {
  std::string upper;
  upper.reserve(text.size());
  while (!text.empty()) {
    utf8proc_int32_t letter = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &letter);
    if (length > 1) {
      std::array<utf8proc_uint8_t, 4> bytes{};
      const utf8proc_ssize_t size = utf8proc_encode_char(utf8proc_toupper(letter), bytes.data());
      upper.append(bytes.begin(), bytes.begin() + size);
      text.remove_prefix(length);
    } else {
      // ASCII needs no table, so most runs never page one in.
      const char c = text.front();
      upper += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
      text.remove_prefix(1);
    }
  }
  return upper;
}

}  // namespace tway::formats
