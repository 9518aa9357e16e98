#include "cli/mpi/cluster.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "cli/machine.hpp"

namespace tway::cli {

std::unique_ptr<Cluster> join_cluster() {
  const char* const size = std::getenv("PMI_SIZE");
  const bool launched =
      size != nullptr ? size != std::string_view("1") : std::getenv("PMIX_RANK") != nullptr;
  if (!launched) return nullptr;
  std::unique_ptr<Cluster> cluster(reinterpret_cast<decltype(&tway_start_mpi)>(
      load_function("libtway_mpi.so", "tway_start_mpi", "MPI support"))());
  return cluster->in_job().size > 1 ? std::move(cluster) : nullptr;
}

std::string receive(Cluster& cluster, int from) {
  using std::chrono::microseconds;
  for (microseconds nap(50);; nap = std::min(2 * nap, microseconds(5000))) {
    if (auto message = cluster.try_to_receive(from)) return std::move(message->bytes);
    std::this_thread::sleep_for(nap);
  }
}

Share share_of(const Cluster& cluster) {
  const Cluster::Place place = cluster.on_machine();
  const std::vector<std::string> gpus = visible_gpus();
  // A launcher that binds ranks to cores has shared them out already.
  const auto fair = static_cast<int>(std::thread::hardware_concurrency()) / place.size;
  return {.threads = std::clamp(fair, 1, usable_cores()),
          .gpu = gpus.empty() ? "" : gpus[place.rank % gpus.size()]};
}

}  // namespace tway::cli
