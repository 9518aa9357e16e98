// One job on all ranks. Each searches from its own seed, and after each round those that have
// fallen behind take up the best array.
#pragma once

#include "cli/mpi/cluster.hpp"
#include "tway/generate.hpp"

namespace tway::cli {

/// Every rank must call it, and gets the best array. `start` may be empty.
Result search_jointly(Cluster& cluster, const Model& model, Array start, const Options& options);

}  // namespace tway::cli
