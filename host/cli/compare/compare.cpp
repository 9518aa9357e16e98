#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <filesystem>

#include "cli/batch/batch.hpp"
#include "cli/commands.hpp"
#include "cli/compare/comparison.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "formats/text.hpp"

namespace tway::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kDefaultFaults = 1000;

[[noreturn]] void refuse(const std::string& message) {
  throw Error(Error::Kind::kBadInput, message);
}

class TemporaryFolder {
 public:
  explicit TemporaryFolder(const fs::path& parent) : path_(parent / "tway-compare-XXXXXX") {
    if (::mkdtemp(path_.data()) == nullptr)
      refuse(
          fmt::format("cannot make a folder in '{}': {}", parent.string(), std::strerror(errno)));
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

std::vector<std::string> distinct(const std::vector<std::string>& names) {
  std::vector<std::string> once;
  for (const std::string& name : names) {
    if (std::ranges::count(once, name) == 0) once.push_back(name);
  }
  return once;
}

/// Our engine is always one of them.
std::vector<Pairing> pairings_of(const Arguments& arguments) {
  const Registry& registry = *arguments.registry;
  const bool both_named = !arguments.algorithms.empty() && !arguments.handlers.empty();
  std::vector<Pairing> pairings = {{.algorithm = std::string(kEngineName), .handler = ""}};
  for (const std::string& algorithm :
       arguments.algorithms.empty() ? registry.algorithms() : distinct(arguments.algorithms)) {
    if (algorithm == kEngineName) continue;
    for (const std::string& handler :
         arguments.handlers.empty() ? registry.handlers() : distinct(arguments.handlers)) {
      const std::string why = why_not_paired(registry.make(algorithm, handler));
      if (why.empty()) pairings.push_back({.algorithm = algorithm, .handler = handler});
      if (!why.empty() && both_named)
        warn(fmt::format("{} with {} is left out: {}", algorithm, handler, why));
    }
  }
  return pairings;
}

/// Each run has one thread, so that their times compare.
std::vector<BatchJob> jobs_of(const Comparison& comparison, const Arguments& arguments) {
  if (comparison.models.size() * comparison.pairings.size() * comparison.runs > kMostJobs)
    throw Error(Error::Kind::kTooLarge, fmt::format("that is over {} runs", grouped(kMostJobs)));
  JobSettings shared = {
      {"threads", "1"},
      {"verify", "true"},
      {"faults", std::to_string(arguments.faults > 0 ? arguments.faults : kDefaultFaults)}};
  if (arguments.strength) shared["strength"] = std::to_string(*arguments.strength);
  if (arguments.options.seconds) shared["time"] = fmt::to_string(*arguments.options.seconds);
  std::vector<BatchJob> jobs;
  for (const std::string& model : comparison.models) {
    for (const Pairing& pairing : comparison.pairings) {
      JobSettings settings = shared;
      settings.insert({{"model", model}, {"algorithm", pairing.algorithm}});
      if (!pairing.handler.empty()) {
        settings["handler"] = pairing.handler;
      } else if (arguments.options.effort) {
        settings["effort"] = std::to_string(*arguments.options.effort);
      }
      for (std::size_t run = 0; run < comparison.runs; ++run) {
        settings["seed"] = std::to_string(comparison.first_seed + run);
        jobs.push_back({.name = default_name(settings), .settings = settings});
      }
    }
  }
  settle_names(jobs);
  return jobs;
}

using Form = std::string (*)(const Comparison&);

Form form_of(const std::string& path) {
  const std::string extension = formats::extension_of(path);
  if (extension == ".csv") return as_csv;
  if (extension == ".json") return as_json;
  if (extension == ".html" || extension == ".htm") return as_html;
  refuse(fmt::format("'{}' must end in .csv, .json or .html", path));
}

Exit compare(const Arguments& arguments, Cluster* cluster) {
  Comparison comparison{.models = distinct(arguments.models),
                        .pairings = pairings_of(arguments),
                        .first_seed = arguments.options.seed,
                        .runs = static_cast<std::size_t>(arguments.runs)};
  std::deque<OutputFile> files;
  for (const std::string& path : arguments.reports) {
    form_of(path);
    files.emplace_back(path);
  }
  // A wrong model is better reported once, now, than by every run.
  for (const std::string& name : comparison.models) {
    if (name == "-") refuse("compare reads each model many times, so it needs a file");
    LoadedModel loaded = load_model(name, arguments.encoding);
    if (arguments.strength) loaded.model.strength = arguments.strength;
    validate(loaded.model);
    for (const OutputFile& file : files) {
      for (const std::string& input : loaded.files) protect(input, "the model", file, "--output");
    }
  }

  std::optional<TemporaryFolder> temporary;
  if (arguments.folder.empty()) {
    // Other machines see the current folder, but not this one's temporary files.
    std::error_code ignored;
    temporary.emplace(cluster != nullptr ? fs::path(".") : fs::temp_directory_path(ignored));
  }
  std::vector<BatchJob> jobs = jobs_of(comparison, arguments);
  comparison.records =
      run_jobs(jobs, temporary ? temporary->path() : arguments.folder, arguments, cluster);
  for (std::size_t at = 0; at < files.size(); ++at)
    files[at].write([&](std::ostream& out) { out << form_of(arguments.reports[at])(comparison); });
  print(as_text(comparison));
  return conclude(comparison.records, arguments);
}

}  // namespace

Exit run_compare(const Arguments& arguments) {
  return lead_or_serve(arguments, [&](Cluster* cluster) { return compare(arguments, cluster); });
}

}  // namespace tway::cli
