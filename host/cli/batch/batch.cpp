#include "cli/batch/batch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/batch/job_list.hpp"
#include "cli/batch/schedule.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/progress_bar.hpp"
#include "cli/signals.hpp"

namespace tway::cli {
namespace {

constexpr double kSecondsBetweenSummaries = 10;

}  // namespace

Exit lead_or_serve(const Arguments& arguments, const std::function<Exit(Cluster*)>& lead) {
  const std::unique_ptr<Cluster> cluster = join_cluster();
  if (!cluster) return lead(nullptr);
  if (cluster->in_job().rank != 0) {
    serve_rank_zero(*cluster, arguments);
    return Exit::kDone;
  }
  const std::unique_ptr<Cluster, void (*)(Cluster*)> dismissal(
      cluster.get(), [](Cluster* ranks) { dismiss_ranks(*ranks); });
  return lead(cluster.get());
}

std::vector<Record> run_jobs(std::vector<BatchJob>& jobs, const std::string& folder_path,
                             const Arguments& base, Cluster* cluster) {
  BatchFolder folder(folder_path);
  folder.claim(jobs, base.jobs);
  inspect(jobs, base);
  std::vector<Record> records;
  std::vector<std::size_t> waiting;
  for (const BatchJob& job : jobs) {
    const Record& record = records.emplace_back(folder.finished(job).value_or(Record()));
    if (!record.done()) waiting.push_back(records.size() - 1);
  }
  if (waiting.size() < jobs.size())
    say(fmt::format("skipping {}", counted(jobs.size() - waiting.size(), "finished job")));

  cancel_on_interrupt();
  ProgressBar bar;
  std::size_t ended = 0;
  double next_summary = kSecondsBetweenSummaries;
  const auto on_finished = [&](const Workers::Finished& finished) {
    const Record& record = records[finished.ticket] = finished.record;
    const std::string count = fmt::format("{}/{}", ++ended, waiting.size());
    const std::string& name = jobs[finished.ticket].name;
    const double seconds = base.seconds_since_start();
    if (!record.error.empty()) {
      bar.erase();
      say(fmt::format("[{}] {} failed: {}", count, name, record.error));
    } else if (ProgressBar::available()) {
      bar.show("jobs", static_cast<double>(ended) / static_cast<double>(waiting.size()), seconds,
               "  " + count);
    } else if (record.done()) {
      say(fmt::format("[{}] {}: {} in {}", count, name, counted(record.rows, "row"),
                      duration_text(record.seconds)));
    }
    if (seconds < next_summary) return;
    next_summary = seconds + kSecondsBetweenSummaries;
    try {
      folder.summarise(jobs, records);
    } catch (const Error& error) {
      warn(error.what());
    }
  };
  Workers workers(folder, base);
  if (cluster != nullptr) {
    announce_folder(*cluster, folder);
    run_on_ranks(jobs, waiting, workers, *cluster, on_finished);
  } else {
    run_here(jobs, waiting, workers, base, on_finished);
  }
  folder.summarise(jobs, records);
  return records;
}

Exit conclude(const std::vector<Record>& records, const Arguments& arguments) {
  const std::size_t done = std::ranges::count_if(records, &Record::done);
  const std::size_t failed =
      std::ranges::count_if(records, [](const Record& record) { return !record.error.empty(); });
  const bool interrupted = done + failed < records.size();
  say(fmt::format("{} of {} done{}{} in {}", grouped(done), counted(records.size(), "job"),
                  failed == 0 ? "" : fmt::format(", {} failed", grouped(failed)),
                  interrupted ? ", interrupted" : "",
                  duration_text(arguments.seconds_since_start())));
  if (interrupted) return Exit::kNoResult;
  return failed == 0 ? Exit::kDone : Exit::kFaultFound;
}

Exit run_batch(const Arguments& arguments) {
  return lead_or_serve(arguments, [&](Cluster* cluster) {
    if (arguments.folder.empty())
      throw Error(Error::Kind::kBadInput, "a batch needs a folder for its results: -o DIR");
    std::vector<BatchJob> jobs = read_jobs(arguments.jobs, arguments);
    return conclude(run_jobs(jobs, arguments.folder, arguments, cluster), arguments);
  });
}

}  // namespace tway::cli
