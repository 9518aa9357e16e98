// The ranks of an MPI job. MPI is behind a module that is loaded only under a launcher, so the
// program starts without it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace tway::cli {

class Cluster {
 public:
  struct Place {
    int rank, size;
  };
  struct Message {
    int from;
    std::string bytes;
  };
  static constexpr int kAnyRank = -1;

  Cluster() = default;
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  virtual ~Cluster() = default;

  [[nodiscard]] virtual Place in_job() const = 0;
  [[nodiscard]] virtual Place on_machine() const = 0;
  virtual void send(int to, std::string_view bytes) = 0;
  virtual std::optional<Message> try_to_receive(int from) = 0;
};

/// Null unless a launcher has started several ranks. Throws `Error` if the module is missing.
std::unique_ptr<Cluster> join_cluster();

/// Sleeps while it waits, where MPI would spin on a core that a job needs.
std::string receive(Cluster& cluster, int from);

/// What one rank may use of its machine.
struct Share {
  int threads;
  std::string gpu;  ///< for CUDA_VISIBLE_DEVICES; empty if there is none
};
Share share_of(const Cluster& cluster);

}  // namespace tway::cli

extern "C" tway::cli::Cluster* tway_start_mpi();
