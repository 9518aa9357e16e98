#pragma once

#include "cli/batch/folder.hpp"
#include "cli/mpi/cluster.hpp"

namespace tway::cli {

/// Runs a job in this process, and stores its array and its record. Any failure is in the record.
Record perform(const BatchJob& job, const BatchFolder& folder, const Arguments& base,
               const Share& share) noexcept;

}  // namespace tway::cli
