#include "cli/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <iterator>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace tway::cli {
namespace {

constexpr std::array<std::string_view, 3> kDeviceNames = {"auto", "cpu", "cuda"};
constexpr int kMaxThreads = 4096;
constexpr double kMaxSeconds = 1e9;  // still fits a clock that counts nanoseconds

/// Reads the number at the start of `text`, and leaves what follows it.
template <class Number>
std::optional<Number> take_number(std::string_view& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

template <class Integer>
Integer whole_number(std::string_view text, Integer least,
                     Integer most = std::numeric_limits<Integer>::max()) {
  const auto number = take_number<Integer>(text);
  if (number && text.empty() && *number >= least && *number <= most) return *number;
  throw std::invalid_argument(most == std::numeric_limits<Integer>::max()
                                  ? fmt::format("a whole number, {} or more", least)
                                  : fmt::format("a whole number from {} to {}", least, most));
}

double seconds_in(std::string_view text) {
  const auto seconds = take_number<double>(text);
  if (seconds && text.empty() && *seconds > 0 && *seconds <= kMaxSeconds) return *seconds;
  throw std::invalid_argument("a number of seconds above 0, such as 60 or 0.5");
}

std::uint64_t bytes_in(std::string_view text) {
  const double number = take_number<double>(text).value_or(0);
  std::string unit;
  for (const char c : text) unit += static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  double bytes = unit.empty() || unit == "B" ? number : 0;
  double scale = 1;
  for (const std::string prefix : {"K", "M", "G", "T"}) {
    scale *= 1024;
    if (unit == prefix || unit == prefix + "B" || unit == prefix + "IB") bytes = number * scale;
  }
  if (bytes >= 1 && bytes < std::ldexp(1.0, 63)) return static_cast<std::uint64_t>(bytes);
  throw std::invalid_argument("a size such as 512M or 2G");
}

Device device_named(std::string_view name) {
  const auto* const found = std::ranges::find(kDeviceNames, name);
  if (found != kDeviceNames.end()) return static_cast<Device>(found - kDeviceNames.begin());
  throw std::invalid_argument(fmt::format("one of {}", fmt::join(kDeviceNames, ", ")));
}

ArrayFormat format_named(std::string_view name) {
  if (const auto format = array_format_named(name)) return *format;
  throw std::invalid_argument(fmt::format("one of {}", fmt::join(array_format_names(), ", ")));
}

std::string file_name(const std::string& text) {
  if (text.empty()) throw std::invalid_argument("a file name");
  return text;
}

PictOptions pict_options_in(const std::string& text) {
  std::istringstream words(text);
  return parse_pict_options(
      std::vector<std::string>(std::istream_iterator<std::string>(words), {}));
}

std::vector<OptionSpec> make_option_specs() {
  using Text = const std::string&;
  return {
      {Scope::kModel, "-t,--strength", "N",
       "Cover the combinations of any N parameters (default: the model's own, else 2)",
       [](Arguments& to, Text text) { to.strength = whole_number(text, 1); }},
      {Scope::kModel, "--base-choice", "",
       "Vary one parameter at a time from its base value, in place of a strength",
       [](Arguments& to, Text) { to.base_choice = true; }},
      {Scope::kModel, "--encoding", "NAME",
       "How to read files that are not UTF-8, such as windows-1252",
       [](Arguments& to, Text text) { to.encoding = text; }},
      {Scope::kModel, "--pict", "OPTIONS",
       "Read the model as PICT would with /o, /d, /a, /n, /c and /e, as in '/d:space /c'",
       [](Arguments& to, Text text) { to.pict = pict_options_in(text); }},
      {Scope::kSearch, "--effort", "N",
       fmt::format("Counted work, from 0 (the first complete array) to {} (default: {})",
                   kMaxEffort, kDefaultEffort),
       [](Arguments& to, Text text) { to.options.effort = whole_number(text, 0, kMaxEffort); }},
      {Scope::kSearch, "--time", "SECONDS", "Keep shrinking until this long after the start",
       [](Arguments& to, Text text) { to.options.seconds = seconds_in(text); }},
      {Scope::kSearch, "--work", "N",
       "Stop after the work that --stats reported, which repeats a timed run exactly",
       [](Arguments& to, Text text) { to.options.work = whole_number<std::uint64_t>(text, 0); }},
      {Scope::kSearch, "--target-rows", "N", "Stop as soon as a complete array has at most N rows",
       [](Arguments& to, Text text) {
         to.options.target_rows = whole_number<std::size_t>(text, 1);
       }},
      {Scope::kSearch, "--max-rows", "N", "Cover as much as N rows can, and report the percentage",
       [](Arguments& to, Text text) { to.options.max_rows = whole_number<std::size_t>(text, 1); }},
      {Scope::kSearch, "--seed", "N",
       fmt::format("Another seed gives other rows (default: {})", Options{}.seed),
       [](Arguments& to, Text text) { to.options.seed = whole_number<std::uint64_t>(text, 0); }},
      {Scope::kArray, "--include", "FILE", "Rows, whole or partial, that the array must hold",
       [](Arguments& to, Text text) { to.include = file_name(text); }},
      {Scope::kArray, "--threads", "N", "How many threads to use (default, or 0: all cores)",
       [](Arguments& to, Text text) { to.options.threads = whole_number(text, 0, kMaxThreads); }},
      {Scope::kSearch, "--device", "NAME",
       fmt::format("{} (default: auto)", fmt::join(kDeviceNames, ", ")),
       [](Arguments& to, Text text) { to.options.device = device_named(text); }},
      {Scope::kSearch, "--memory", "SIZE", "A limit such as 512M or 2G (default: what is free)",
       [](Arguments& to, Text text) { to.options.memory = bytes_in(text); }},
      {Scope::kSearch, "-o,--output", "FILE", "Where to write the array (default: standard output)",
       [](Arguments& to, Text text) { to.output = file_name(text); }},
      {Scope::kSearch, "--format", "NAME",
       fmt::format("{} (default: by the output's extension, else csv)",
                   fmt::join(array_format_names(), ", ")),
       [](Arguments& to, Text text) { to.format = format_named(text); }},
      {Scope::kSearch, "--dont-care", "", "Write * in the cells where any value will do",
       [](Arguments& to, Text) { to.options.mark_free_cells = true; }},
      {Scope::kSearch, "--checkpoint", "FILE",
       "Save the run's state to this file now and then, and resume from it if it exists",
       [](Arguments& to, Text text) { to.checkpoint = file_name(text); }},
      {Scope::kSearch, "--checkpoint-every", "SECONDS",
       fmt::format("How often to save it (default: {})", Options{}.checkpoint_seconds),
       [](Arguments& to, Text text) { to.options.checkpoint_seconds = seconds_in(text); }},
      {Scope::kSearch, "--stats", "FILE", "Write the run's figures as JSON",
       [](Arguments& to, Text text) { to.stats = file_name(text); }},
  };
}

}  // namespace

std::span<const OptionSpec> option_specs() {
  static const std::vector<OptionSpec> kSpecs = make_option_specs();
  return kSpecs;
}

std::string_view name_of(Device device) {
  return kDeviceNames.at(static_cast<std::size_t>(device));
}

}  // namespace tway::cli
