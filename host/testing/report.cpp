#include "tway/testing/report.hpp"

#include <fmt/format.h>

#include <utility>

#include "tway/testing/show.hpp"

namespace tway {

std::string show_text(std::string_view text) { return fmt::format("{:?}", text); }

std::string show_number(double number) { return fmt::to_string(number); }

std::string to_string(const Failure& failure) {
  std::string text = failure.cases == 0
                         ? failure.message
                         : fmt::format("case {} failed: {}", failure.cases, failure.message);
  const auto add = [&](const std::vector<Shown>& values) {
    for (const auto& [name, value] : values)
      text += fmt::format("\n  {}{}{}", name, name.empty() ? "" : " = ", value);
  };
  add(failure.values);
  if (!failure.cause.empty()) text += "\nthe smallest cause:";
  add(failure.cause);
  for (const std::string& note : failure.notes) text += '\n' + note;
  if (!failure.key.empty()) text += "\nTWAY_REPLAY=" + failure.key;
  return text;
}

TestFailure::TestFailure(Failure failure)
    : std::runtime_error(to_string(failure)), failure_(std::move(failure)) {}

std::string message_of(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    return error.what();
  } catch (const char* text) {
    return text;
  } catch (const std::string& text) {
    return text;
  } catch (...) {
    return "an exception of unknown type";
  }
}

}  // namespace tway
