#include "cli/batch/job_list.hpp"

#include <fmt/format.h>
#include <glob.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "formats/csv.hpp"
#include "formats/json_text.hpp"
#include "formats/model_formats.hpp"
#include "formats/spelling.hpp"

namespace tway::cli {
namespace {

namespace fs = std::filesystem;
using formats::Json;
using formats::Text;

/// A job as written: each setting has a list of values, and the job runs with every combination.
struct Sweep {
  std::size_t offset;
  std::map<std::string, std::vector<std::string>> values{};
};

/// People write "Max Rows", "max_rows", "--max-rows" and, for a list, "seeds".
std::string option_named(std::string_view key) {
  std::string name = formats::ascii_lowercase(formats::trimmed(key));
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '_'; }, '-');
  name.erase(0, name.find_first_not_of('-'));
  if (name == "t") return "strength";
  for (const char* word : {"note", "comment", "remark", "description"}) {
    if (name == word || name == std::string(word) + 's') return "note";
  }
  for (const char* option : {"model", "strength", "seed", "effort", "algorithm", "handler"}) {
    if (name == std::string(option) + 's') return option;
  }
  return name;
}

bool is_setting(const std::string& option) {
  return option == "model" || option == "name" || option == "note" || is_job_option(option);
}

std::string known_option(const Text& text, std::size_t offset, std::string_view key) {
  std::string option = option_named(key);
  if (is_setting(option)) return option;
  text.fail(offset, fmt::format("{} is not a job's setting; they are model, name, note, {}",
                                formats::excerpt(key), job_option_names()));
}

void add_json_settings(const Text& text, const Json& object, Sweep& sweep) {
  if (!object.is_object()) text.fail(object.start_pos(), "expected a job, as an object");
  std::map<std::string, std::vector<std::string>> own;
  for (const auto& [key, given] : object.items()) {
    const std::string option = known_option(text, given.start_pos(), key);
    if (own.contains(option)) text.fail(given.start_pos(), option + " is given twice");
    std::vector<std::string>& values = own[option];
    const auto add = [&](const Json& value) {
      if (value.is_structured()) text.fail(value.start_pos(), "expected a text or a number");
      if (!value.is_null())
        values.push_back(value.is_string() ? std::string(formats::trimmed(value.get<std::string>()))
                                           : value.dump());
    };
    if (given.is_array() && given.empty()) text.fail(given.start_pos(), "this list is empty");
    given.is_array() ? static_cast<void>(std::ranges::for_each(given, add)) : add(given);
  }
  for (auto& [option, values] : own) sweep.values[option] = std::move(values);
}

std::vector<Sweep> read_json(const Text& text) {
  const Json root = formats::parse_json(text);
  const bool has_list = root.is_object() && root.contains("jobs");
  Sweep defaults{.offset = 0};
  if (has_list) {
    for (const auto& [key, value] : root.items()) {
      if (key == "defaults") add_json_settings(text, value, defaults);
      if (key != "defaults" && key != "jobs")
        text.fail(value.start_pos(), "expected only \"defaults\" beside \"jobs\"");
    }
  }
  std::vector<Sweep> sweeps;
  const auto add = [&](const Json& job) {
    add_json_settings(text, job, sweeps.emplace_back(job.start_pos(), defaults.values));
  };
  const Json& jobs = has_list ? root.at("jobs") : root;
  jobs.is_array() ? static_cast<void>(std::ranges::for_each(jobs, add)) : add(jobs);
  return sweeps;
}

/// The header is the first record with a cell "model", which also settles the separator.
std::optional<std::pair<char, std::size_t>> find_header(const Text& text) {
  for (std::size_t line = 0; const std::string_view content : formats::split(text.view(), "\n")) {
    for (const char separator : {',', ';', '\t'}) {
      for (std::string_view cell : formats::split(content, {&separator, 1})) {
        cell = formats::trimmed(cell);
        if (cell.size() > 2 && cell.starts_with('"')) cell = cell.substr(1, cell.size() - 2);
        if (option_named(cell) == "model") return std::pair(separator, line);
      }
    }
    line += content.size() + 1;
  }
  return std::nullopt;
}

std::vector<Sweep> read_csv(const Text& text) {
  const auto header = find_header(text);
  if (!header) text.fail(0, "expected JSON, or a table whose header has the column \"model\"");
  formats::RecordReader reader(text, header->first, header->second);
  std::vector<std::string> options;
  if (!reader.next()) return {};
  for (const formats::Field& field : reader.fields()) {
    const std::string option = field.blank() ? "" : known_option(text, field.offset, field.text);
    if (!option.empty() && std::ranges::count(options, option) != 0)
      text.fail(field.offset, option + " is given twice");
    options.push_back(option);
  }
  std::vector<Sweep> sweeps;
  while (reader.next()) {
    Sweep& sweep = sweeps.emplace_back(reader.start());
    for (std::size_t at = 0; at < reader.fields().size(); ++at) {
      const formats::Field& field = reader.fields()[at];
      if (formats::trimmed(field.text).empty()) continue;
      if (at >= options.size() || options[at].empty())
        text.fail(field.offset, "this cell's column has no name; separate a list's values with |");
      for (const std::string_view value : formats::split(field.text, "|"))
        sweep.values[options[at]].emplace_back(formats::trimmed(value));
    }
  }
  return sweeps;
}

[[noreturn]] void refuse_too_many() {
  throw Error(Error::Kind::kTooLarge, fmt::format("a batch may have {} jobs", grouped(kMostJobs)));
}

/// "1..30", or else the value alone.
std::vector<std::string> numbers_in(const std::string& value) {
  // Spreadsheets and data frames write 2 as "2.0" or "2E+00".
  constexpr double kLargestExact = 1e15;
  if (const auto number = formats::parse_number(value);
      number && std::abs(*number) <= kLargestExact && *number == std::trunc(*number)) {
    return {std::to_string(static_cast<std::int64_t>(*number))};
  }
  const std::vector<std::string_view> ends = formats::split(value, "..");
  std::vector<std::uint64_t> numbers;
  for (std::string_view end : ends) {
    end = formats::trimmed(end);
    const auto read = std::from_chars(end.begin(), end.end(), numbers.emplace_back());
    if (read.ec != std::errc{} || read.ptr != end.end()) return {value};
  }
  if (numbers.size() != 2 || numbers[0] > numbers[1]) return {value};
  if (numbers[1] - numbers[0] >= kMostJobs) refuse_too_many();
  std::vector<std::string> values;
  for (std::uint64_t step = 0; step <= numbers[1] - numbers[0]; ++step)
    values.push_back(std::to_string(numbers[0] + step));
  return values;
}

/// The files that a pattern matches, or else the path alone.
std::vector<std::string> files_in(const fs::path& folder, const std::string& value) {
  const std::string path = (folder / value).lexically_normal();
  if (std::error_code ignored; value == "-" || fs::exists(path, ignored))
    return {value == "-" ? value : path};
  if (formats::is_level_spec(value)) return {value};
  std::string pattern;
  for (const char c : folder.string()) pattern += c == '/' ? "/" : std::string{'\\', c};
  glob_t found{};
  std::vector<std::string> paths;
  if (::glob((fs::path(pattern) / value).c_str(), 0, nullptr, &found) == 0)
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  return paths.empty() ? std::vector{path} : paths;
}

void expand(const Sweep& sweep, const fs::path& folder, std::vector<BatchJob>& jobs) {
  std::vector<std::pair<std::string, std::vector<std::string>>> axes;
  std::size_t count = 1;
  for (const auto& [option, written] : sweep.values) {
    if (written.empty() || option == "note") continue;
    std::vector<std::string>& values = axes.emplace_back(option, std::vector<std::string>()).second;
    for (const std::string& value : written) {
      const bool is_path = option == "model" || option == "include";
      std::ranges::copy(is_path            ? files_in(folder, value)
                        : option == "name" ? std::vector{value}
                                           : numbers_in(value),
                        std::back_inserter(values));
      if (jobs.size() + count * values.size() > kMostJobs) refuse_too_many();
    }
    count *= values.size();
  }
  std::ranges::stable_partition(axes, [](const auto& axis) { return axis.first == "model"; });
  for (std::size_t number = 0; number < count; ++number) {
    JobSettings settings;
    JobSettings swept;
    for (std::size_t stride = count; const auto& [option, values] : axes) {
      stride /= values.size();
      settings[option] = values[number / stride % values.size()];
      if (values.size() > 1) swept[option] = settings[option];
    }
    std::string name = default_name(settings);
    if (const auto given = settings.extract("name"))
      name = given.mapped() + (swept.contains("model") ? "-" : "") + default_name(swept);
    jobs.push_back({.name = name, .settings = std::move(settings)});
  }
}

}  // namespace

std::vector<BatchJob> read_jobs(const std::string& path, const Arguments& base) {
  const Text text(read_source(path, base.encoding));
  const bool is_json = formats::trimmed(text.view()).find_first_of("[{") == 0;
  std::vector<BatchJob> jobs;
  for (const Sweep& sweep : is_json ? read_json(text) : read_csv(text)) {
    try {
      const std::size_t first = jobs.size();
      expand(sweep, fs::path(path).parent_path(), jobs);
      for (const BatchJob& job : std::span(jobs).subspan(first)) arguments_of(job.settings, base);
    } catch (const Error& error) {
      text.fail(sweep.offset, error.what(), error.kind());
    }
  }
  if (jobs.empty()) text.fail(0, "there is no job");
  settle_names(jobs);
  return jobs;
}

}  // namespace tway::cli
