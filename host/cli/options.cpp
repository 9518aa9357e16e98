#include "cli/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <iterator>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "cli/machine.hpp"
#include "formats/text.hpp"
#include "tway/convert.hpp"

namespace tway::cli {
namespace {

constexpr std::array<std::string_view, 3> kDeviceNames = {"auto", "cpu", "cuda"};
constexpr int kMaxThreads = 4096, kMostRuns = 10'000, kMostFaults = 1'000'000;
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

void add_names(const std::string& text, std::vector<std::string>& names) {
  for (const std::string_view name : formats::split(text, ",")) {
    if (formats::trimmed(name).empty())
      throw std::invalid_argument("names with commas between them");
    names.push_back(formats::ascii_lowercase(formats::trimmed(name)));
  }
}

void load_plugin(Arguments& arguments, const std::string& text) {
  // A bare name would be looked for among the system's libraries.
  const std::string path = std::filesystem::absolute(file_name(text));
  reinterpret_cast<decltype(&tway_register)>(load_function(path, "tway_register", "the plug-in"))(
      *arguments.registry);
  arguments.plugins.push_back(path);
}

std::string_view long_name(const OptionSpec& spec) {
  return spec.names.substr(spec.names.find("--") + 2);
}

const OptionSpec* job_option(std::string_view name) {
  for (const OptionSpec& spec : option_specs()) {
    if ((spec.scopes & kJob) != 0 && long_name(spec) == name) return &spec;
  }
  return nullptr;
}

std::vector<OptionSpec> make_option_specs() {
  using Text = const std::string&;
  constexpr int kAnyModel = kInfo | kConvert | kVerify | kLocate | kSearch;
  constexpr int kMany = kBatch | kCompare;
  return {
      {kAnyModel | kJob | kCompare, "-t,--strength", "N",
       "Cover the combinations of any N parameters (default: the model's own, else 2)",
       [](Arguments& to, Text text) { to.strength = whole_number(text, 1); }},
      {kAnyModel | kJob, "--base-choice", "",
       "Vary one parameter at a time from its base value, in place of a strength",
       [](Arguments& to, Text) { to.base_choice = true; }},
      {kAnyModel | kJob | kMany, "--encoding", "NAME",
       "How to read files that are not UTF-8, such as windows-1252",
       [](Arguments& to, Text text) { to.encoding = text; }},
      {kAnyModel, "--pict", "OPTIONS",
       "Read the model as PICT would with /o, /d, /a, /n, /c and /e, as in '/d:space /c'",
       [](Arguments& to, Text text) { to.pict = pict_options_in(text); }},
      {kSearch | kJob | kCompare, "--effort", "N",
       fmt::format("Counted work, from 0 (the first complete array) to {} (default: {})",
                   kMaxEffort, kDefaultEffort),
       [](Arguments& to, Text text) { to.options.effort = whole_number(text, 0, kMaxEffort); }},
      {kSearch | kJob | kCompare, "--time", "SECONDS",
       "Keep shrinking until this long after the start",
       [](Arguments& to, Text text) { to.options.seconds = seconds_in(text); }},
      {kSearch | kJob, "--work", "N",
       "Stop after the work that --stats reported, which repeats a timed run exactly",
       [](Arguments& to, Text text) { to.options.work = whole_number<std::uint64_t>(text, 0); }},
      {kSearch | kJob, "--target-rows", "N", "Stop as soon as a complete array has at most N rows",
       [](Arguments& to, Text text) {
         to.options.target_rows = whole_number<std::size_t>(text, 1);
       }},
      {kSearch | kJob, "--max-rows", "N", "Cover as much as N rows can, and report the percentage",
       [](Arguments& to, Text text) { to.options.max_rows = whole_number<std::size_t>(text, 1); }},
      {kSearch | kJob | kCompare, "--seed", "N",
       fmt::format("Another seed gives other rows (default: {})", Options{}.seed),
       [](Arguments& to, Text text) { to.options.seed = whole_number<std::uint64_t>(text, 0); }},
      {kVerify | kSearch | kJob, "--include", "FILE",
       "Rows, whole or partial, that the array must hold",
       [](Arguments& to, Text text) { to.include = file_name(text); }},
      {kVerify | kSearch | kJob | kMany, "--threads", "N",
       "How many threads to use (default, or 0: all cores)",
       [](Arguments& to, Text text) { to.options.threads = whole_number(text, 0, kMaxThreads); }},
      {kSearch | kMany, "--device", "NAME",
       fmt::format("{} (default: auto)", fmt::join(kDeviceNames, ", ")),
       [](Arguments& to, Text text) { to.options.device = device_named(text); }},
      {kSearch | kMany, "--memory", "SIZE", "A limit such as 512M or 2G (default: what is free)",
       [](Arguments& to, Text text) { to.options.memory = bytes_in(text); }},
      {kSearch | kLocate, "-o,--output", "FILE",
       "Where to write the array (default: standard output)",
       [](Arguments& to, Text text) { to.output = file_name(text); }},
      {kSearch | kJob | kLocate, "--format", "NAME",
       fmt::format("{} (default: by the output's extension, else csv)",
                   fmt::join(array_format_names(), ", ")),
       [](Arguments& to, Text text) { to.format = format_named(text); }},
      {kSearch | kJob, "--dont-care", "", "Write * in the cells where any value will do",
       [](Arguments& to, Text) { to.options.mark_free_cells = true; }},
      {kSearch, "--checkpoint", "FILE",
       "Save the run's state to this file now and then, and resume from it if it exists",
       [](Arguments& to, Text text) { to.checkpoint = file_name(text); }},
      {kSearch | kJob, "--checkpoint-every", "SECONDS",
       fmt::format("How often to save it (default: {})", Options{}.checkpoint_seconds),
       [](Arguments& to, Text text) { to.options.checkpoint_seconds = seconds_in(text); }},
      {kSearch, "--stats", "FILE", "Write the run's figures as JSON",
       [](Arguments& to, Text text) { to.stats = file_name(text); }},
      {kSearch, "--all-ranks", "", "Under mpirun: search on every rank, and share the best array",
       [](Arguments& to, Text) { to.all_ranks = true; }},
      {kSearch | kJob, "--algorithm", "NAME",
       "aetg, dda, ipo, pso, sa or ts in place of our engine; settings as in sa:moves=1000",
       [](Arguments& to, Text text) { to.algorithm = text; }},
      {kSearch | kJob, "--handler", "NAME",
       "How that algorithm meets constraints: verify (the default), solver, tolerate or replace",
       [](Arguments& to, Text text) { to.handler = text; }},
      {kSearch | kMany, "--plugin", "FILE", "A shared library that adds algorithms or handlers",
       load_plugin},
      {kConvert, "-o,--output", "FILE", "Where to write (default: standard output)",
       [](Arguments& to, Text text) { to.output = file_name(text); }},
      {kConvert, "--format", "NAME",
       fmt::format("{} (default: by the file's extension; json on standard output)",
                   fmt::join(model_format_names(), ", ")),
       [](Arguments& to, Text text) { to.model_format = text; }},
      {kVerify, "--report", "FILE", "Also write a coverage report, as one HTML page",
       [](Arguments& to, Text text) { to.reports = {file_name(text)}; }},
      {kLocate, "--column", "NAME",
       "The column that says pass or fail (default: result, outcome, status or verdict)",
       [](Arguments& to, Text text) { to.outcome_column = text; }},
      {kBatch, "-o,--output", "DIR", "The folder for the results",
       [](Arguments& to, Text text) { to.folder = file_name(text); }},
      {kJob, "--verify", "", "", [](Arguments& to, Text) { to.verifies = true; }},
      {kCompare, "--algorithms", "NAMES", "With commas between them (default: all, and tway)",
       [](Arguments& to, Text text) { add_names(text, to.algorithms); }},
      {kCompare, "--handlers", "NAMES", "With commas between them (default: all)",
       [](Arguments& to, Text text) { add_names(text, to.handlers); }},
      {kCompare, "--runs", "N", "How many seeds to run each pairing with (default: 5)",
       [](Arguments& to, Text text) { to.runs = whole_number(text, 1, kMostRuns); }},
      {kCompare | kJob, "--faults", "N",
       "How many random faults of each size to try each array against (default: 1000)",
       [](Arguments& to, Text text) { to.faults = whole_number(text, 1, kMostFaults); }},
      {kCompare, "-o,--output", "FILE",
       "Also write each run as .csv or .json, or a report as .html; may be repeated",
       [](Arguments& to, Text text) { to.reports.push_back(file_name(text)); }},
      {kCompare, "--folder", "DIR", "Keep the arrays here, and skip the runs that it has already",
       [](Arguments& to, Text text) { to.folder = file_name(text); }},
  };
}

}  // namespace

std::span<const OptionSpec> option_specs() {
  static const std::vector<OptionSpec> kSpecs = make_option_specs();
  return kSpecs;
}

void store_option(const OptionSpec& spec, Arguments& arguments, const std::string& text) {
  try {
    spec.store(arguments, text);
  } catch (const std::invalid_argument& expected) {
    throw Error(Error::Kind::kBadInput, fmt::format("--{}: expected {}, found '{}'",
                                                    long_name(spec), expected.what(), text));
  }
}

bool is_job_option(std::string_view name) { return job_option(name) != nullptr; }

void store_job_option(Arguments& arguments, std::string_view name, const std::string& text) {
  const OptionSpec& spec = *job_option(name);
  if (spec.value_name.empty()) {
    const std::string word = formats::ascii_lowercase(text);
    if (word == "false" || word == "no" || word == "0") return;
    if (word != "true" && word != "yes" && word != "1") {
      throw Error(Error::Kind::kBadInput,
                  fmt::format("{}: expected true or false, found '{}'", name, text));
    }
  }
  store_option(spec, arguments, text);
}

std::string job_option_names() {
  std::vector<std::string_view> names;
  for (const OptionSpec& spec : option_specs()) {
    if ((spec.scopes & kJob) != 0) names.push_back(long_name(spec));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

std::string_view name_of(Device device) {
  return kDeviceNames.at(static_cast<std::size_t>(device));
}

}  // namespace tway::cli
