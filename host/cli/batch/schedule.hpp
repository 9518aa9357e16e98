// Runs jobs, the longest first, on this machine's cores and GPUs or on the ranks of an MPI job.
#pragma once

#include <functional>

#include "cli/batch/workers.hpp"

namespace tway::cli {

using OnFinished = std::function<void(const Workers::Finished&)>;

/// `waiting` are positions in `jobs`. After an interruption no more are started.
void run_here(const std::vector<BatchJob>& jobs, std::vector<std::size_t> waiting, Workers& workers,
              const Arguments& base, const OnFinished& on_finished);

/// On rank 0, which runs jobs too. Each rank has one at a time.
void run_on_ranks(const std::vector<BatchJob>& jobs, std::vector<std::size_t> waiting,
                  Workers& workers, Cluster& cluster, const OnFinished& on_finished);

/// On the other ranks, until they are dismissed.
void serve_rank_zero(Cluster& cluster, const Arguments& base);

/// Tells the other ranks where the jobs' folder is, and in the end that there are no more.
void announce_folder(Cluster& cluster, const BatchFolder& folder);
void dismiss_ranks(Cluster& cluster);

}  // namespace tway::cli
