// One generation of a batch, and what is kept of it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cli/arguments.hpp"

namespace tway::cli {

/// Long options without their dashes, and "model", each with its value as typed.
using JobSettings = std::map<std::string, std::string>;

inline constexpr std::size_t kMostJobs = 200'000;

struct BatchJob {
  std::string name;  ///< of its files
  JobSettings settings;
  std::string key{};  ///< a hash of the settings and of the files that they name
  double estimated_seconds = 0, estimated_bytes = 0;

  [[nodiscard]] std::string setting(const std::string& option) const {
    return settings.contains(option) ? settings.at(option) : "";
  }
};

/// `base` has the options of the batch itself. Throws `Error` for a wrong setting.
Arguments arguments_of(const JobSettings& settings, const Arguments& base);

/// Sets the keys and the estimates. A job whose files cannot be read is left to fail when it runs.
void inspect(std::vector<BatchJob>& jobs, const Arguments& base);

/// Turns each name into a distinct file name, and drops jobs that repeat another.
void settle_names(std::vector<BatchJob>& jobs);
/// The model's file name or level spec, and then the other settings.
std::string default_name(const JobSettings& settings);

inline constexpr int kSmallestFault = 2, kLargestFault = 6;

struct Record {
  std::string key{};
  std::string error{};  ///< empty if the job is done
  std::string array{}, array_hash{};
  int strength = 0;
  std::uint64_t rows = 0, lower_bound = 0, work = 0, checks = 0, peak_bytes = 0;
  double seconds = 0, percent_covered = 0;
  /// The share of random faults that the array detects, by size from `kSmallestFault`.
  std::vector<double> detected{};

  [[nodiscard]] bool done() const { return !array.empty(); }
};

/// Sixteen hexadecimal digits, the same in every release.
std::string hash_of(std::string_view bytes);
/// Empty if it cannot be read.
std::string hash_of_file(const std::string& path);

}  // namespace tway::cli
