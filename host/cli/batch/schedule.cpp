#include "cli/batch/schedule.hpp"

#include <algorithm>
#include <deque>
#include <numeric>

#include "cli/machine.hpp"
#include "cli/signals.hpp"
#include "engine/monitor.hpp"

namespace tway::cli {
namespace {

// Shorter jobs gain little from a second thread, and nothing from starting a GPU.
constexpr double kSecondsWorthSharing = 1;
// How far down the list to look for a job that fits.
constexpr std::ptrdiff_t kLookAhead = 256;
constexpr int kPatientWait = 200, kBriefWait = 1;

std::deque<std::size_t> longest_first(const std::vector<BatchJob>& jobs,
                                      std::vector<std::size_t> waiting) {
  std::ranges::stable_sort(waiting, std::greater(),
                           [&](std::size_t index) { return jobs[index].estimated_seconds; });
  return {waiting.begin(), waiting.end()};
}

/// What is free on this machine.
class Resources {
 public:
  Resources(const Options& options, double seconds)
      : cores_(options.threads == 0 ? usable_cores() : options.threads),
        free_cores_(cores_),
        free_bytes_(options.memory ? static_cast<double>(*options.memory) : free_bytes()),
        seconds_left_(seconds) {
    if (options.device != Device::kCpu) free_gpus_ = visible_gpus();
    needs_gpu_ = options.device == Device::kCuda && !free_gpus_.empty();
  }

  [[nodiscard]] bool has_a_core() const { return free_cores_ > 0; }

  /// A job that is alone always runs, and finds out for itself whether it fits.
  [[nodiscard]] bool fits(const BatchJob& job) const {
    if (free_cores_ == cores_) return true;
    return job.estimated_bytes <= free_bytes_ && asked_threads(job) <= free_cores_ &&
           !(needs_gpu_ && free_gpus_.empty());
  }

  /// A job gets the part of the cores that it is of the work that is left.
  Share take(const BatchJob& job) {
    const bool is_long = job.estimated_seconds >= kSecondsWorthSharing;
    const int fair =
        is_long ? static_cast<int>(cores_ * job.estimated_seconds / seconds_left_ + 0.01) : 1;
    const int asked = asked_threads(job);
    Share share{.threads = std::clamp(asked != 0 ? asked : fair, 1, free_cores_), .gpu = ""};
    if (!free_gpus_.empty() && (needs_gpu_ || is_long)) {
      share.gpu = free_gpus_.back();
      free_gpus_.pop_back();
    }
    free_cores_ -= share.threads;
    free_bytes_ -= job.estimated_bytes;
    return share;
  }

  void give_back(const BatchJob& job, const Share& share) {
    if (!share.gpu.empty()) free_gpus_.push_back(share.gpu);
    free_cores_ += share.threads;
    free_bytes_ += job.estimated_bytes;
    seconds_left_ = std::max(seconds_left_ - job.estimated_seconds, kSecondsWorthSharing);
  }

 private:
  static int asked_threads(const BatchJob& job) {
    return job.settings.contains("threads") ? std::stoi(job.setting("threads")) : 0;
  }

  int cores_, free_cores_;
  double free_bytes_, seconds_left_;
  std::vector<std::string> free_gpus_;
  bool needs_gpu_ = false;
};

}  // namespace

void run_here(const std::vector<BatchJob>& jobs, std::vector<std::size_t> waiting, Workers& workers,
              const Arguments& base, const OnFinished& on_finished) {
  double seconds = 0;
  for (const std::size_t index : waiting) seconds += jobs[index].estimated_seconds;
  Resources resources(base.options, seconds);
  std::deque<std::size_t> queue = longest_first(jobs, std::move(waiting));
  std::map<std::size_t, Share> shares;
  while (!workers.idle() || !queue.empty()) {
    if (cancel_on_interrupt()) queue.clear();
    while (resources.has_a_core()) {
      const auto end = queue.begin() + std::min(kLookAhead, std::ssize(queue));
      const auto next = std::find_if(
          queue.begin(), end, [&](std::size_t index) { return resources.fits(jobs[index]); });
      if (next == end) break;
      workers.start(*next, jobs[*next], shares[*next] = resources.take(jobs[*next]));
      queue.erase(next);
    }
    if (const auto finished = workers.wait(kPatientWait)) {
      resources.give_back(jobs[finished->ticket], shares.extract(finished->ticket).mapped());
      on_finished(*finished);
    }
  }
}

void run_on_ranks(const std::vector<BatchJob>& jobs, std::vector<std::size_t> waiting,
                  Workers& workers, Cluster& cluster, const OnFinished& on_finished) {
  std::deque<std::size_t> queue = longest_first(jobs, std::move(waiting));
  const Share share = share_of(cluster);
  std::vector<int> idle(cluster.in_job().size);
  std::iota(idle.rbegin(), idle.rend(), 0);
  std::map<int, std::size_t> job_of;
  while (!job_of.empty() || !queue.empty()) {
    if (cancel_on_interrupt()) queue.clear();
    for (; !idle.empty() && !queue.empty(); idle.pop_back(), queue.pop_front()) {
      const BatchJob& job = jobs[job_of[idle.back()] = queue.front()];
      if (idle.back() == 0) {
        workers.start(queue.front(), job, share);
      } else {
        cluster.send(idle.back(), to_json(job, {.key = job.key}));
      }
    }
    const auto end = [&](int rank, const Record& record) {
      on_finished({.ticket = job_of.extract(rank).mapped(), .record = record});
      idle.push_back(rank);
    };
    if (const auto message = cluster.try_to_receive(Cluster::kAnyRank)) {
      end(message->from, from_json(message->bytes).value().second);
    } else if (const auto finished = workers.wait(kBriefWait)) {
      end(0, finished->record);
    }
  }
}

void serve_rank_zero(Cluster& cluster, const Arguments& base) {
  cancel_on_interrupt();
  const std::string path = receive(cluster, 0);
  if (path.empty()) return;
  BatchFolder folder(path);
  Workers workers(folder, base);
  const Share share = share_of(cluster);
  while (const auto order = from_json(receive(cluster, 0))) {
    workers.start(0, order->first, share);
    std::optional<Workers::Finished> finished;
    while (!finished) finished = workers.wait(kPatientWait);
    cluster.send(0, to_json(order->first, finished->record));
  }
}

void announce_folder(Cluster& cluster, const BatchFolder& folder) {
  for (int rank = 1; rank < cluster.in_job().size; ++rank)
    cluster.send(rank, absolute(folder.path()).string());
}

void dismiss_ranks(Cluster& cluster) {
  for (int rank = 1; rank < cluster.in_job().size; ++rank) cluster.send(rank, "");
}

}  // namespace tway::cli
