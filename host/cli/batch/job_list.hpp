// The list of jobs that `tway batch` reads. docs/batches.md has the format.
#pragma once

#include "cli/batch/job.hpp"

namespace tway::cli {

/// With its sweeps expanded and its paths resolved. Throws `Error` for any wrong job.
std::vector<BatchJob> read_jobs(const std::string& path, const Arguments& base);

}  // namespace tway::cli
