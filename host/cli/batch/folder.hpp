// The folder of a batch: NAME.csv for each array, records/NAME.json for what is known of it, and
// summary.csv. Every file is replaced whole, and a record only after its array, whose hash it has.
// So whenever a batch is killed, a job is either finished or not.
#pragma once

#include <filesystem>
#include <optional>

#include "cli/batch/job.hpp"

namespace tway::cli {

class BatchFolder {
 public:
  explicit BatchFolder(std::filesystem::path path) : path_(std::move(path)) {}
  BatchFolder(const BatchFolder&) = delete;
  BatchFolder& operator=(const BatchFolder&) = delete;
  ~BatchFolder() { release(); }

  /// Makes the folder, locks it, and clears away what a killed batch has left. Throws `Error` if
  /// another batch has it, or if a result would replace a file that no batch has made.
  void claim(const std::vector<BatchJob>& jobs, const std::string& list);
  void release();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path array_of(const BatchJob& job) const;
  [[nodiscard]] std::filesystem::path checkpoint_of(const BatchJob& job) const;

  /// The record, if the job is done and neither it nor its array has changed since.
  [[nodiscard]] std::optional<Record> finished(const BatchJob& job) const;
  void save(const BatchJob& job, const Record& record) const;
  void summarise(const std::vector<BatchJob>& jobs, const std::vector<Record>& records) const;

 private:
  [[nodiscard]] std::filesystem::path record_of(const BatchJob& job) const;

  std::filesystem::path path_;
  int lock_ = -1;
};

/// A job with its record, as stored, and as processes send it to each other.
std::string to_json(const BatchJob& job, const Record& record);
/// Nothing if it is damaged. Throws `Error` if a later tway has written it.
std::optional<std::pair<BatchJob, Record>> from_json(std::string_view text);

}  // namespace tway::cli
