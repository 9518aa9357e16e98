#include "cli/batch/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "cli/generation.hpp"
#include "cli/options.hpp"
#include "formats/text.hpp"

namespace tway::cli {
namespace {

constexpr std::size_t kLongestName = 160;
constexpr double kBytesOfAProcess = 32 << 20;
// Roughly what the default effort spends on shrinking. Only the order of the jobs depends on it.
constexpr double kSecondsPerTuple = 1e-5, kMostShrinkSeconds = 3;

/// FNV-1a.
class Hash {
 public:
  void add(std::string_view bytes) {
    for (const char c : bytes) value_ = (value_ ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  }
  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", value_); }

 private:
  std::uint64_t value_ = 0xcbf29ce484222325;
};

/// Files count by their content, so that a batch can move, and threads change no array.
bool decides_rows(const std::string& option) {
  return option != "model" && option != "include" && option != "threads";
}

/// Reads each file once, and sizes each model once for each strength.
class Inspector {
 public:
  explicit Inspector(const Arguments& base) : base_(base) {}

  void inspect(BatchJob& job) {
    const Arguments arguments = arguments_of(job.settings, base_);
    const Facts& facts = facts_of(arguments);
    std::string all = facts.hashes;
    for (const auto& [option, value] : job.settings) {
      if (decides_rows(option)) all += fmt::format("{}={}\n", option, value);
    }
    if (arguments.include) all += hash_once(*arguments.include);
    if (arguments.algorithm) {
      for (const std::string& plugin : base_.plugins) all += hash_once(plugin);
    }
    job.key = hash_of(all);

    const auto tuples = static_cast<double>(facts.info.tuples);
    const double shrinking =
        arguments.options.effort == 0 ? 0 : std::min(tuples * kSecondsPerTuple, kMostShrinkSeconds);
    job.estimated_seconds =
        facts.info.estimated_seconds + arguments.options.seconds.value_or(shrinking);
    job.estimated_bytes = kBytesOfAProcess + static_cast<double>(facts.info.estimated_bytes);
    if (arguments.algorithm) {
      job.estimated_seconds += tuples * kSecondsPerTuple;
      job.estimated_bytes += tuples * facts.strength * (12 + 4 * facts.strength);
    }
  }

 private:
  struct Facts {
    std::string hashes;
    Info info;
    int strength = 0;
  };

  const std::string& hash_once(const std::string& path) {
    if (!hashes_.contains(path)) hashes_[path] = hash_of_file(path);
    return hashes_[path];
  }

  const Facts& facts_of(const Arguments& arguments) {
    const auto [entry, is_new] = facts_.try_emplace({arguments.model, arguments.strength});
    Facts& facts = entry->second;
    if (!is_new) return facts;
    try {
      LoadedModel loaded = load_model(arguments.model, arguments.encoding);
      for (const std::string& file : loaded.files) facts.hashes += hash_once(file);
      if (loaded.files.empty()) facts.hashes = arguments.model;
      // Constraints can take minutes to work through, and change the size little.
      loaded.model.constraints.clear();
      if (arguments.strength) loaded.model.strength = arguments.strength;
      facts.info = describe(loaded.model);
      facts.strength = strength_of(loaded.model);
    } catch (const Error& error) {
      facts.hashes += error.what();
    }
    return facts;
  }

  const Arguments& base_;
  std::map<std::string, std::string> hashes_;
  std::map<std::pair<std::string, std::optional<int>>, Facts> facts_;
};

std::string as_file_name(std::string name) {
  for (char& c : name) {
    const bool is_ascii = static_cast<unsigned char>(c) < 0x80;
    if (is_ascii && std::isalnum(c) == 0 && !formats::consists_of({&c, 1}, ".-^=")) c = '_';
  }
  if (name.find_first_not_of(".-=") != 0) name.insert(0, "_");
  if (name.size() <= kLongestName) return name;
  std::size_t end = kLongestName;
  while ((name[end] & 0xc0) == 0x80) --end;
  return name.substr(0, end) + '-' + hash_of(name);
}

}  // namespace

Arguments arguments_of(const JobSettings& settings, const Arguments& base) {
  Arguments arguments;
  arguments.registry = base.registry;
  arguments.encoding = base.encoding;
  arguments.options.device = base.options.device;
  arguments.options.memory = base.options.memory;
  for (const auto& [option, value] : settings) {
    if (option == "model") {
      arguments.model = value;
    } else {
      store_job_option(arguments, option, value);
    }
  }
  if (arguments.model.empty() || arguments.model == "-")
    throw Error(Error::Kind::kBadInput, "a job needs a model: a file or a level spec");
  settle_method(arguments);
  return arguments;
}

void inspect(std::vector<BatchJob>& jobs, const Arguments& base) {
  Inspector inspector(base);
  for (BatchJob& job : jobs) inspector.inspect(job);
}

std::string default_name(const JobSettings& settings) {
  std::string name;
  if (settings.contains("model")) name = std::filesystem::path(settings.at("model")).stem();
  if (settings.contains("strength")) name += "-t" + settings.at("strength");
  for (const auto& [option, value] : settings) {
    if (option == "algorithm" || option == "handler") {
      name += '-' + value;
    } else if (option == "seed" || option == "effort" || option == "time" || option == "work" ||
               option == "max-rows" || option == "target-rows") {
      name += fmt::format("-{}{}", option, value);
    }
  }
  return name;
}

void settle_names(std::vector<BatchJob>& jobs) {
  std::set<std::string> taken = {"summary", "records"};
  std::set<std::pair<std::string, JobSettings>> seen;
  std::vector<BatchJob> distinct;
  for (BatchJob& job : jobs) {
    if (!seen.emplace(job.name, job.settings).second) continue;
    const std::string name = job.name = as_file_name(job.name);
    for (int number = 2; !taken.insert(job.name).second; ++number)
      job.name = fmt::format("{}-{}", name, number < 10 ? number : distinct.size() + number);
    distinct.push_back(std::move(job));
  }
  jobs = std::move(distinct);
}

std::string hash_of(std::string_view bytes) {
  Hash hash;
  hash.add(bytes);
  return hash.text();
}

std::string hash_of_file(const std::string& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in) return "";
  Hash hash;
  std::string block(1 << 14, '\0');
  while (in.read(block.data(), std::ssize(block)).gcount() > 0)
    hash.add({block.data(), static_cast<std::size_t>(in.gcount())});
  return hash.text();
}

}  // namespace tway::cli
