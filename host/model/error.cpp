#include "tway/error.hpp"

#include <fmt/format.h>

namespace tway {
namespace {

std::string with_location(const std::string& message, const Location& location) {
  const std::string place = to_string(location);
  return place.empty() ? message : fmt::format("{}: {}", place, message);
}

}  // namespace

std::string to_string(const Location& location) {
  if (location.line == 0) return location.file;
  std::string text = location.file.empty() ? fmt::format("line {}", location.line)
                                           : fmt::format("{}:{}", location.file, location.line);
  if (location.column != 0) text += fmt::format(":{}", location.column);
  return text;
}

Error::Error(Kind kind, const std::string& message, const Location& location)
    : std::runtime_error(with_location(message, location)), kind_(kind) {}

}  // namespace tway
