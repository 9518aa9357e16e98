#include "cli/batch/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <utility>

#include "cli/output_file.hpp"
#include "formats/csv.hpp"

namespace tway::cli {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Record, key, error, array, array_hash, strength,
                                                rows, lower_bound, work, checks, peak_bytes,
                                                seconds, percent_covered, detected)

namespace {

namespace fs = std::filesystem;

constexpr int kRecordVersion = 1;

[[noreturn]] void refuse(const std::string& message) {
  throw Error(Error::Kind::kBadInput, message);
}

}  // namespace

std::string to_json(const BatchJob& job, const Record& record) {
  nlohmann::json json = record;
  json["version"] = kRecordVersion;
  json["name"] = job.name;
  json["settings"] = job.settings;
  json["estimated_seconds"] = job.estimated_seconds;
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::optional<std::pair<BatchJob, Record>> from_json(std::string_view text) {
  try {
    const auto json = nlohmann::json::parse(text);
    if (json.at("version").get<int>() > kRecordVersion)
      refuse("a later version of tway has written this folder");
    return std::pair(BatchJob{.name = json.at("name"),
                              .settings = json.at("settings"),
                              .key = json.at("key"),
                              .estimated_seconds = json.at("estimated_seconds")},
                     json.get<Record>());
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

void BatchFolder::claim(const std::vector<BatchJob>& jobs, const std::string& list) {
  std::error_code error;
  const fs::path lock = path_ / "records" / "lock";
  const bool is_a_batch = fs::exists(lock, error);
  std::set<fs::path> inputs = {list};
  std::vector<fs::path> outputs = {path_ / "summary.csv"};
  for (const BatchJob& job : jobs) {
    inputs.insert({job.setting("model"), job.setting("include")});
    outputs.insert(outputs.end(), {array_of(job), record_of(job)});
  }
  std::set<fs::path> real_inputs;
  for (const fs::path& input : inputs) real_inputs.insert(fs::canonical(input, error));
  for (const fs::path& output : outputs) {
    if (!fs::exists(output, error)) continue;
    if (!is_a_batch || real_inputs.contains(fs::canonical(output, error)))
      refuse(fmt::format("the batch would overwrite '{}'; choose another folder", output.string()));
  }

  fs::create_directories(lock.parent_path(), error);
  if (!error) lock_ = ::open(lock.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0) {
    refuse(fmt::format("cannot write to '{}': {}", path_.string(),
                       error ? error.message() : std::generic_category().message(errno)));
  }
  // Some cluster file systems have no locks at all, which is no reason to stop.
  if (::flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    refuse(fmt::format("another batch is running in '{}'", path_.string()));
  for (const fs::path& folder : {path_, lock.parent_path()}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
      if (is_a_batch && is_unfinished_output(entry.path())) fs::remove(entry.path(), error);
    }
  }
}

void BatchFolder::release() {
  if (lock_ >= 0) ::close(std::exchange(lock_, -1));
}

fs::path BatchFolder::array_of(const BatchJob& job) const {
  const ArrayFormat format = array_format_named(job.setting("format")).value_or(ArrayFormat::kCsv);
  return path_ / (job.name + std::string(extension_for(format)));
}

fs::path BatchFolder::record_of(const BatchJob& job) const {
  return path_ / "records" / (job.name + ".json");
}

fs::path BatchFolder::checkpoint_of(const BatchJob& job) const {
  return path_ / "records" / fmt::format("{}.{}.checkpoint", job.name, job.key);
}

std::optional<Record> BatchFolder::finished(const BatchJob& job) const {
  const std::ifstream in(record_of(job));
  if (!in) return std::nullopt;
  const auto stored = from_json((std::ostringstream() << in.rdbuf()).view());
  if (!stored) return std::nullopt;
  const Record& record = stored->second;
  if (record.done() && record.key == job.key && record.array_hash == hash_of_file(array_of(job)))
    return record;
  return std::nullopt;
}

void BatchFolder::save(const BatchJob& job, const Record& record) const {
  OutputFile(record_of(job)).write([&](std::ostream& out) { out << to_json(job, record); });
}

void BatchFolder::summarise(const std::vector<BatchJob>& jobs,
                            const std::vector<Record>& records) const {
  using formats::spreadsheet_field;
  std::string text =
      "name,status,model,strength,seed,algorithm,handler,file,rows,lower_bound,percent_covered,"
      "seconds,peak_mb,error\n";
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const BatchJob& job = jobs[index];
    const Record& record = records[index];
    const char* const status = record.done() ? "done" : record.error.empty() ? "waiting" : "failed";
    const std::string figures =
        record.done() ? fmt::format("{},{},{},{:.4f},{:.1f}", record.rows, record.lower_bound,
                                    record.percent_covered, record.seconds,
                                    static_cast<double>(record.peak_bytes) / (1 << 20))
                      : ",,,,";
    const auto field = [](const std::string& of) {
      return of.empty() ? of : spreadsheet_field(of);
    };
    text += fmt::format(
        "{},{},{},{},{},{},{},{},{},{}\n", field(job.name), status, field(job.setting("model")),
        record.done() ? std::to_string(record.strength) : job.setting("strength"),
        job.settings.contains("seed") ? job.setting("seed") : std::to_string(Options().seed),
        field(job.setting("algorithm")), field(job.setting("handler")), field(record.array),
        figures, field(record.error));
  }
  OutputFile(path_ / "summary.csv").write([&](std::ostream& out) { out << text; });
}

}  // namespace tway::cli
