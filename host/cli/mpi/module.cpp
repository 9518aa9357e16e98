// The only code that calls MPI, whose default is to end the job on any error.
#include <mpi.h>

#include "cli/mpi/cluster.hpp"

namespace tway::cli {
namespace {

class MpiCluster final : public Cluster {
 public:
  MpiCluster() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm machine{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    in_job_ = place_in(MPI_COMM_WORLD);
    on_machine_ = place_in(machine);
    MPI_Comm_free(&machine);
  }
  ~MpiCluster() override { MPI_Finalize(); }

  [[nodiscard]] Place in_job() const override { return in_job_; }
  [[nodiscard]] Place on_machine() const override { return on_machine_; }

  void send(int to, std::string_view bytes) override {
    MPI_Send_c(bytes.data(), std::ssize(bytes), MPI_BYTE, to, 0, MPI_COMM_WORLD);
  }

  std::optional<Message> try_to_receive(int from) override {
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(from == kAnyRank ? MPI_ANY_SOURCE : from, 0, MPI_COMM_WORLD, &arrived, &status);
    if (arrived == 0) return std::nullopt;
    MPI_Count size = 0;
    MPI_Get_count_c(&status, MPI_BYTE, &size);
    Message message{.from = status.MPI_SOURCE, .bytes = std::string(size, '\0')};
    MPI_Recv_c(message.bytes.data(), size, MPI_BYTE, message.from, 0, MPI_COMM_WORLD, &status);
    return message;
  }

 private:
  static Place place_in(MPI_Comm group) {
    Place place{};
    MPI_Comm_rank(group, &place.rank);
    MPI_Comm_size(group, &place.size);
    return place;
  }

  Place in_job_{}, on_machine_{};
};

}  // namespace
}  // namespace tway::cli

tway::cli::Cluster* tway_start_mpi() { return new tway::cli::MpiCluster; }
