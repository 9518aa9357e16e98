#include "cli/generation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <ostream>

#include "cli/checkpoint_file.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/mpi/joint_search.hpp"
#include "cli/output_file.hpp"
#include "cli/progress_bar.hpp"
#include "cli/signals.hpp"
#include "cli/stats.hpp"
#include "tway/verify.hpp"

namespace tway::cli {
namespace {

[[noreturn]] void refuse(const std::string& message) {
  throw Error(Error::Kind::kBadInput, message);
}

// Times count from the start of the program, so they include reading the input.
Result run_search(const Arguments& arguments, const std::optional<CheckpointFile>& checkpoint,
                  const Model& model, const Array& start, Cluster* cluster) {
  Options options = arguments.options;
  if (checkpoint) checkpoint->attach(options);
  options.cancel = &cancel_on_interrupt();
  ProgressBar bar;
  if (ProgressBar::available()) {
    options.on_progress = [&](const Progress& progress) { bar.show(progress); };
  }
  const double spent = arguments.seconds_since_start();
  if (options.seconds) options.seconds = std::max(0.0, *options.seconds - spent);
  Result result = cluster != nullptr ? search_jointly(*cluster, model, start, options)
                  : start.empty()    ? search(arguments, model, options)
                                     : shrink(model, start, options);
  result.stats.first_seconds += spent;
  result.stats.seconds += spent;
  return result;
}

void warn_of_dead_values(const Model& model, const Array& rows) {
  if (model.constraints.empty() || model.strength == 0) return;
  const std::vector<Cell> dead = unused_values(model, rows);
  if (dead.empty()) return;
  warn(fmt::format("no row holds {}{}; 'tway info' says why", tuple_text(model, {dead.data(), 1}),
                   dead.size() == 1 ? "" : " or " + counted(dead.size() - 1, "other value")));
}

}  // namespace

std::vector<Cell> unused_values(const Model& model, const Array& rows) {
  std::vector<Cell> unused;
  for (Column column = 0; column < std::ssize(model.parameters); ++column) {
    const Parameter& parameter = model.parameters[column];
    if (parameter.is_result) continue;
    std::vector<bool> seen(parameter.values.size());
    if (parameter.applies) seen[parameter.applies->absent] = true;
    auto left = std::ranges::count(seen, false);
    for (std::size_t row = 0; row < rows.size() && left > 0; ++row) {
      const Value value = rows[row][column];
      if (value == kUnset || seen[value]) continue;
      seen[value] = true;
      --left;
    }
    for (Value value = 0; value < std::ssize(seen); ++value) {
      if (!seen[value]) unused.push_back({.column = column, .value = value});
    }
  }
  return unused;
}

void settle_method(Arguments& arguments) {
  if (arguments.algorithm == kEngineName) arguments.algorithm.reset();
  if (!arguments.algorithm) {
    if (arguments.handler) refuse("a handler needs an algorithm; our own engine takes none");
    return;
  }
  if (!arguments.handler) arguments.handler = "verify";
  const std::string why =
      why_not_paired(arguments.registry->make(*arguments.algorithm, *arguments.handler));
  if (why.empty()) return;
  refuse(fmt::format("{} does not go with {}: {}", *arguments.algorithm, *arguments.handler, why));
}

Result search(const Arguments& arguments, const Model& model, const Options& options,
              Checking checking) {
  if (!arguments.algorithm) return generate(model, options);
  return generate(model, arguments.registry->make(*arguments.algorithm, *arguments.handler),
                  options, checking);
}

void search_and_write(Arguments arguments, const LoadedModel& job, const Array& start) {
  settle_method(arguments);
  if (arguments.algorithm && !arguments.array.empty()) refuse("only our own engine shrinks arrays");
  if (arguments.all_ranks &&
      (arguments.algorithm || arguments.checkpoint || arguments.options.max_rows))
    refuse("--all-ranks does not go with --algorithm, --checkpoint or --max-rows");
  const OutputFile output(arguments.output);
  // The array may replace the rows that it starts from, since it takes them over.
  for (const std::string& file : job.files) protect(file, "the model", output, "--output");
  std::optional<OutputFile> stats;
  if (arguments.stats) protect_inputs(arguments, job, stats.emplace(*arguments.stats), "--stats");
  std::optional<CheckpointFile> checkpoint;
  if (arguments.checkpoint) {
    const OutputFile& file = checkpoint.emplace(*arguments.checkpoint).file();
    protect_inputs(arguments, job, file, "--checkpoint");
    protect(arguments.stats.value_or(""), "the statistics", file, "--checkpoint");
  }

  const std::unique_ptr<Cluster> cluster = arguments.all_ranks ? join_cluster() : nullptr;
  const Result result = run_search(arguments, checkpoint, job.model, start, cluster.get());
  if (cluster && cluster->in_job().rank != 0) return;
  if (result.stop == Result::Stop::kDeviceFailed) warn(result.device_error);
  const ArrayFormat format =
      arguments.format.value_or(array_format_of_file(arguments.output).value_or(ArrayFormat::kCsv));
  output.write([&](std::ostream& out) { write_array(out, job.model, result.rows, format); });

  const VerifyOptions counting{.max_examples = 0, .threads = arguments.options.threads};
  const double percent =
      result.complete ? 100 : verify(job.model, result.rows, counting).percent_covered();
  if (stats) stats->write([&](std::ostream& out) { out << stats_json(result, percent); });
  if (result.complete) warn_of_dead_values(job.model, result.rows);
  say(summary(result, percent));
}

}  // namespace tway::cli
