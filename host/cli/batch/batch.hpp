// What `tway batch` and `tway compare` share.
#pragma once

#include <functional>

#include "cli/batch/job.hpp"
#include "cli/mpi/cluster.hpp"

namespace tway::cli {

/// Calls `lead` with no cluster, or on rank 0 of one. The other ranks run its jobs.
Exit lead_or_serve(const Arguments& arguments, const std::function<Exit(Cluster*)>& lead);

/// Runs the jobs that are not finished in the folder, shows progress, and writes the summary.
std::vector<Record> run_jobs(std::vector<BatchJob>& jobs, const std::string& folder_path,
                             const Arguments& base, Cluster* cluster);

/// Says how many are done, and gives the exit status.
Exit conclude(const std::vector<Record>& records, const Arguments& arguments);

}  // namespace tway::cli
