// One run of an algorithm with a handler, from the model to the result.
#include <fmt/format.h>

#include "algorithms/core.hpp"
#include "generate/steps.hpp"
#include "tway/verify.hpp"

namespace tway {
namespace {

/// Counts the rows whose validity the algorithm asks about.
class CountingHandler final : public Handler {
 public:
  CountingHandler(Handler& handler, std::uint64_t& checks) : handler_(handler), checks_(checks) {}

  bool is_valid(Row row) override {
    ++checks_;
    return handler_.is_valid(row);
  }
  bool stays_valid(Row row, Column column) override {
    ++checks_;
    return handler_.stays_valid(row, column);
  }
  std::vector<bool> are_valid(const Array& rows) override {
    checks_ += rows.size();
    return handler_.are_valid(rows);
  }
  std::uint64_t penalty(Row row) override { return handler_.penalty(row); }
  std::uint64_t penalty_at(Row row, Column column) override {
    return handler_.penalty_at(row, column);
  }
  std::vector<std::uint64_t> penalties(const Array& rows) override {
    return handler_.penalties(rows);
  }
  [[nodiscard]] bool needs_fitness() const override { return handler_.needs_fitness(); }

 private:
  Handler& handler_;
  std::uint64_t& checks_;
};

[[noreturn]] void refuse(const std::string& message) {
  throw Error(Error::Kind::kBadInput, message);
}

void refuse_engine_options(const Model& model, const Options& options) {
  const auto refuse_if = [](bool given, const char* what) {
    if (given) refuse(fmt::format("only the default engine takes {}", what));
  };
  refuse_if(!model.required.empty(), "rows to include");
  refuse_if(options.effort || options.work, "an effort or an amount of work");
  refuse_if(options.max_rows || options.target_rows, "a number of rows");
  refuse_if(options.on_checkpoint || !options.resume.empty(), "a checkpoint");
}

/// Without the hidden columns.
Array parameters_of(const Run::Core& core, const Array& rows) {
  Array cut;
  for (const Row row : rows) {
    if (std::ssize(row) != core.columns() || std::ranges::count(row, kUnset) != 0)
      refuse("the algorithm and its handler have left a row that is not complete");
    cut.push_back(row.first(core.model.parameters.size()));
  }
  validate(core.model, cut);
  return cut;
}

Result run_pairing(const Model& plain, Method& method, const Options& options) {
  Result result;
  Run::Core core(plain, options);
  Run run(core);
  // The handler may own memory of the run's device.
  const std::unique_ptr<Handler> handler = std::move(method.handler);
  handler->pre(run);
  CountingHandler counting(*handler, result.stats.checks);
  Array rows;
  try {
    rows = method.algorithm->build(run, counting);
  } catch (const Interrupted& interrupted) {
    if (!core.kept) throw;
    rows = std::move(*core.kept);
    result.stop = interrupted.stop;
    core.was_interrupted = true;
  }
  handler->post(run, rows);
  result.rows = parameters_of(core, rows);
  result.stats.first_rows = rows.size();
  result.stats.seconds = result.stats.first_seconds = core.monitor.seconds();
  result.stats.device = core.executors.main.on_host() ? Device::kCpu : Device::kCuda;
  return result;
}

}  // namespace

std::string why_not_paired(const Method& method) {
  if (!method.handler->needs_fitness() || method.algorithm->has_fitness()) return "";
  return "this handler only penalises invalid rows, and this algorithm has no fitness function "
         "that a penalty could steer";
}

Result generate(const Model& model, Method method, const Options& options, Checking checking) {
  if (!method.algorithm || !method.handler) refuse("a method needs an algorithm and a handler");
  if (const std::string why = why_not_paired(method); !why.empty()) refuse(why);
  refuse_engine_options(model, options);
  validate(model);
  const Model plain = lowered(model);
  Result result;
  with_errors([&] { result = run_pairing(plain, method, options); });
  // Nothing to cover still takes one valid row, and a model with none is an error.
  if (result.rows.empty() && describe(model).tuples == 0) return generate(model, {.effort = 0});
  if (checking == Checking::kVerify) {
    const Verdict verdict = verify(plain, result.rows, {.threads = options.threads});
    if (!verdict.ok()) {
      refuse(
          fmt::format("the algorithm and its handler have made a wrong array: {} invalid rows, "
                      "{} tuples missing",
                      verdict.invalid_rows.size(), verdict.missing));
    }
  }
  result.stats.lower_bound = describe(model).lower_bound;
  settle_free_cells(plain, options, result.rows);
  settle_results(model, plain, result.rows);
  return result;
}

}  // namespace tway
