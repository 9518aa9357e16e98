#include "engine/many.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "engine/job.hpp"

namespace tway {
namespace {

// More searches than this would only wait on the device, and take its memory.
constexpr std::size_t kWave = 2048;

/// A job, and the one thread that it may use on the host.
struct Running {
  Running(const Task& task, Outcome& to) : job(*task.model, task.options), outcome(to) {}
  Devices devices{Device::kCpu, 1};
  Executors host = devices.for_job(0);
  Job job;
  Outcome& outcome;
};

void record_errors(Outcome& outcome, const std::function<void()>& work) {
  try {
    with_errors(work);
  } catch (const Error& error) {
    outcome = error;
  }
}

/// Returns the job if its search is still to run, on the GPU.
std::unique_ptr<Running> start(const Task& task, Outcome& outcome, bool has_gpu) {
  std::unique_ptr<Running> waiting;
  record_errors(outcome, [&] {
    auto running = std::make_unique<Running>(task, outcome);
    if (has_gpu && running->job.problem().constraints.closed()) {
      running->job.grow({}, running->host.cpu);
      waiting = std::move(running);
    } else {
      outcome = running->job.run({}, running->host);
    }
  });
  return waiting;
}

void search_together(std::vector<std::unique_ptr<Running>> jobs, kernels::Executor& gpu) {
  for (const auto& running : jobs) {
    Job& job = running->job;
    job.start_search({.cpu = running->host.cpu, .main = gpu}, gpu.workers_per_batched_search());
    if (job.searching() && job.portfolio()->executor().on_host()) job.finish_search();
  }
  for (std::vector<kernels::Search> searches;; searches.clear()) {
    std::erase_if(jobs, [](const auto& running) {
      if (!running->job.searching()) running->outcome = running->job.take_result();
      return !running->job.searching();
    });
    if (jobs.empty()) return;
    for (const auto& running : jobs)
      std::ranges::copy(running->job.begin_slice(), std::back_inserter(searches));
    std::exception_ptr fault;
    try {
      gpu.run(searches);
    } catch (...) {
      fault = std::current_exception();
    }
    for (const auto& running : jobs) {
      running->job.guard_search([&] {
        if (fault) std::rethrow_exception(fault);
        running->job.end_slice();
      });
    }
  }
}

}  // namespace

std::vector<Outcome> run_many(std::span<const Task> tasks, int threads, kernels::Executor* gpu) {
  const int cores = tbb::this_task_arena::max_concurrency();
  tbb::task_arena arena(threads <= 0 ? cores : std::min(threads, cores));
  std::vector<Outcome> outcomes(tasks.size());
  for (std::size_t first = 0; first < tasks.size(); first += kWave) {
    std::vector<std::unique_ptr<Running>> jobs(std::min(kWave, tasks.size() - first));
    // A predicate is never called from two threads at once, and tasks may share one.
    const auto start_if = [&](std::size_t index, bool has_predicates) {
      const Task& task = tasks[first + index];
      if (task.model->predicates.empty() == has_predicates) return;
      jobs[index] = start(task, outcomes[first + index], gpu != nullptr);
    };
    arena.execute([&] {
      tbb::parallel_for(
          std::size_t{0}, jobs.size(), [&](std::size_t index) { start_if(index, false); },
          tbb::simple_partitioner());
    });
    for (std::size_t index = 0; index < jobs.size(); ++index) start_if(index, true);
    std::erase(jobs, nullptr);
    if (gpu != nullptr) search_together(std::move(jobs), *gpu);
  }
  return outcomes;
}

}  // namespace tway
