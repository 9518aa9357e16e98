#include "cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace tway::cli {

void write_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void say(std::string_view message) { write_to_stderr(fmt::format("tway: {}\n", message)); }

void warn(std::string_view message) { say(fmt::format("warning: {}", message)); }

std::string grouped(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string duration_text(double seconds) {
  constexpr double kMinute = 60;
  constexpr double kHour = 60 * kMinute;
  constexpr double kDay = 24 * kHour;
  if (seconds < 1) return fmt::format("{:.0f} ms", std::max(1.0, seconds * 1000));
  if (seconds < 2 * kMinute) return fmt::format("{:.1f} s", seconds);
  if (seconds < 2 * kHour) return fmt::format("{:.1f} min", seconds / kMinute);
  if (seconds < 2 * kDay) return fmt::format("{:.1f} h", seconds / kHour);
  return fmt::format("{:.0f} days", seconds / kDay);
}

std::string size_text(std::uint64_t bytes) {
  auto size = static_cast<double>(bytes) / 1024;
  for (const char* unit : {"KiB", "MiB", "GiB"}) {
    if (size < 1024) return fmt::format("{:.1f} {}", size, unit);
    size /= 1024;
  }
  return fmt::format("{:.1f} TiB", size);
}

std::string percent_text(double percent) {
  constexpr double kRoundingSlack = 1e-9;
  const double hundredths = std::floor((percent * 100) + kRoundingSlack);
  return percent == 100 ? "100%" : fmt::format("{:.2f}%", std::min(hundredths, 9999.0) / 100);
}

std::string strength_text(const Model& model) {
  if (model.base_choice) return "base choice";
  const bool is_mixed = !model.terms.empty() || !model.sub_models.empty() ||
                        std::ranges::any_of(model.parameters, [](const Parameter& of) {
                          return of.order.has_value();
                        });
  return is_mixed ? "mixed" : std::to_string(strength_of(model));
}

std::string tuple_text(const Model& model, std::span<const Cell> tuple) {
  std::string text;
  for (const Cell cell : tuple) {
    const bool hidden = cell.column >= std::ssize(model.parameters);
    text += fmt::format(
        "{}{}={}", text.empty() ? "" : ", ", model.column_name(cell.column),
        hidden ? std::to_string(cell.value) : model.parameters[cell.column].values[cell.value]);
  }
  return text;
}

}  // namespace tway::cli
