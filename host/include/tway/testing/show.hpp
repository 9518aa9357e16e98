// Values in words, for reports.
#pragma once

#include <concepts>
#include <iterator>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tway {

/// In double quotes, with control characters and bytes that are not UTF-8 escaped.
std::string show_text(std::string_view text);
/// With the fewest digits that read back as the same number.
std::string show_number(double number);

namespace detail::showing {

// An enumeration of bytes would otherwise be written as a character.
void operator<<(std::ostream&, char) = delete;
void operator<<(std::ostream&, signed char) = delete;
void operator<<(std::ostream&, unsigned char) = delete;

template <class T>
concept Streamable =
    !std::is_array_v<T> && requires(std::ostream& out, const T& value) { out << value; };

}  // namespace detail::showing

/// Shows numbers, text, ranges, tuples, optionals, smart pointers and whatever has an
/// `operator<<`. Anything else is "?".
template <class T>
std::string show(const T& value) {
  if constexpr (std::same_as<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::same_as<T, char>) {
    return show_text({&value, 1});
  } else if constexpr (std::integral<T>) {
    return std::to_string(+value);
  } else if constexpr (std::floating_point<T>) {
    return show_number(static_cast<double>(value));
  } else if constexpr (std::is_null_pointer_v<T>) {
    return "null";
  } else if constexpr (std::convertible_to<const T&, std::string_view>) {
    if constexpr (std::is_pointer_v<T>) {
      if (value == nullptr) return "null";
    }
    return show_text(value);
  } else if constexpr (
      requires {
        typename T::element_type;
        *value;
      } ||
      requires {
        value.has_value();
        *value;
      }) {
    return value ? tway::show(*value) : "none";
  } else if constexpr (detail::showing::Streamable<T>) {
    std::ostringstream out;
    out << value;
    return std::move(out).str();
  } else if constexpr (std::is_enum_v<T>) {
    return tway::show(static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (requires { std::begin(value) != std::end(value); }) {
    std::string text;
    for (const auto& item : value) text += (text.empty() ? "" : ", ") + tway::show(item);
    return '[' + text + ']';
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    std::string text;
    std::apply(
        [&](const auto&... items) {
          ((text += (text.empty() ? "" : ", ") + tway::show(items)), ...);
        },
        value);
    return '(' + text + ')';
  } else {
    return "?";
  }
}

}  // namespace tway
