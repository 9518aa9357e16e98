#include "cli/batch/perform.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>

#include "cli/checkpoint_file.hpp"
#include "cli/console.hpp"
#include "cli/generation.hpp"
#include "cli/inputs.hpp"
#include "cli/signals.hpp"
#include "tway/analysis.hpp"
#include "tway/testing/report.hpp"
#include "tway/verify.hpp"

namespace tway::cli {
namespace {

std::uint64_t peak_bytes() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
}

/// The faults are the same for every array of a model.
std::vector<double> shares_detected(const Model& model, const Array& rows, int count) {
  std::vector<double> shares;
  for (int size = kSmallestFault; size <= kLargestFault; ++size) {
    const std::vector<std::vector<Cell>> faults = random_faults(model, size, count);
    if (faults.empty()) break;
    const auto detected = std::ranges::count_if(faults, [&](const std::vector<Cell>& fault) {
      return std::ranges::any_of(rows, [&](Row row) {
        return std::ranges::all_of(fault,
                                   [&](Cell cell) { return row[cell.column] == cell.value; });
      });
    });
    shares.push_back(static_cast<double>(detected) / static_cast<double>(faults.size()));
  }
  return shares;
}

/// Throws `Error` if the array is wrong.
double percent_covered(const Model& model, const Result& result, const Arguments& arguments) {
  if (result.complete && !arguments.verifies && !arguments.algorithm) return 100;
  const Verdict verdict = verify(model, result.rows,
                                 {.max_examples = 0,
                                  .threads = arguments.options.threads,
                                  .cancel = arguments.options.cancel});
  if (verdict.ok() || !result.complete) return verdict.percent_covered();
  throw Error(Error::Kind::kBadInput,
              fmt::format("the array is wrong: it has {} and lacks {}",
                          counted(verdict.invalid_rows.size(), "invalid row"),
                          counted(verdict.missing, "tuple")));
}

Record run_job(const BatchJob& job, const BatchFolder& folder, Arguments& arguments) {
  const OutputFile output(folder.array_of(job));
  const Model model = load_job(arguments).model;
  Options options = arguments.options;
  std::optional<CheckpointFile> checkpoint;
  if (job.estimated_seconds > options.checkpoint_seconds && !arguments.algorithm)
    checkpoint.emplace(folder.checkpoint_of(job)).attach(options);
  const Result result = search(arguments, model, options, Checking::kLeaveToCaller);
  if (result.stop == Result::Stop::kCancelled) return {};

  Record record{.key = job.key,
                .array = folder.array_of(job).filename(),
                .strength = strength_of(model),
                .rows = result.rows.size(),
                .lower_bound = result.stats.lower_bound,
                .work = result.stats.work,
                .checks = result.stats.checks,
                .peak_bytes = peak_bytes(),
                .seconds = result.stats.seconds};
  record.percent_covered = percent_covered(model, result, arguments);
  if (arguments.faults > 0) record.detected = shares_detected(model, result.rows, arguments.faults);
  output.write([&](std::ostream& out) {
    write_array(out, model, result.rows, arguments.format.value_or(ArrayFormat::kCsv));
  });
  record.array_hash = hash_of_file(folder.array_of(job));
  folder.save(job, record);
  if (std::error_code ignored; checkpoint) remove(folder.checkpoint_of(job), ignored);
  return record;
}

}  // namespace

Record perform(const BatchJob& job, const BatchFolder& folder, const Arguments& base,
               const Share& share) noexcept {
  try {
    Arguments arguments = arguments_of(job.settings, base);
    Options& options = arguments.options;
    options.cancel = &cancel_on_interrupt();
    if (options.threads == 0) options.threads = share.threads;
    if (!share.gpu.empty()) ::setenv("CUDA_VISIBLE_DEVICES", share.gpu.c_str(), 1);
    if (share.gpu.empty() && options.device == Device::kAuto) options.device = Device::kCpu;
    return run_job(job, folder, arguments);
  } catch (...) {
    return {.error = cancel_on_interrupt() ? "" : message_of(std::current_exception())};
  }
}

}  // namespace tway::cli
