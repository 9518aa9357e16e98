// Each job runs in a process of its own. One that crashes or runs out of memory then harms no
// other, and its peak memory is its own. This process must not have started threads or CUDA.
#pragma once

#include <sys/types.h>

#include "cli/batch/folder.hpp"
#include "cli/mpi/cluster.hpp"

namespace tway::cli {

class Workers {
 public:
  struct Finished {
    std::size_t ticket;
    Record record;  ///< neither done nor failed if the job was interrupted
  };

  Workers(BatchFolder& folder, const Arguments& base) : folder_(folder), base_(base) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  void start(std::size_t ticket, const BatchJob& job, const Share& share);
  [[nodiscard]] bool idle() const { return running_.empty(); }
  /// Waits at most this long for a job to end. It passes an interruption on to them.
  std::optional<Finished> wait(int milliseconds);

 private:
  struct Running {
    std::size_t ticket;
    BatchJob job;
    pid_t process;
    int pipe;
    std::string answer{};
  };

  Finished collect(const Running& running);

  BatchFolder& folder_;
  const Arguments& base_;
  std::vector<Running> running_;
  bool has_interrupted_ = false;
};

}  // namespace tway::cli
