#include "algorithms/core.hpp"

#include <fmt/format.h>

namespace tway {
namespace {

// The list, its copy while it is sorted, and the pointers that sort it.
constexpr double kListBytesPerLiteral = 12;
constexpr double kMostListedTuples = 2e9;
// About how many times a classic algorithm goes through the goal.
constexpr double kPasses = 1000;

/// The same columns and terms, with the hidden columns as parameters that nothing ties down.
Model goal_alone(const Model& model) {
  std::vector<Value> sizes(model.column_count());
  for (Column column = 0; column < model.column_count(); ++column)
    sizes[column] = model.value_count(column);
  Model goal = model_of_sizes(sizes);
  goal.strength = 0;
  goal.terms = goal_of(model);
  if (goal.terms.empty()) goal.strength = 1;
  return goal;
}

}  // namespace

Run::Core::Core(const Model& plain, const Options& given, kernels::Executor* device)
    : model(plain),
      options(given),
      goal(goal_alone(plain)),
      executors(device != nullptr ? Executors{.cpu = devices.for_job(0).cpu, .main = *device}
                                  : devices.for_job(kPasses * census.total.tuples)) {
  if (census.total.tuples > kMostListedTuples) {
    throw Error(Error::Kind::kTooLarge,
                fmt::format("the classic algorithms list every tuple, and {:.3g} are too many; the "
                            "default engine needs no list",
                            census.total.tuples));
  }
  for (Column column = 0; column < columns(); ++column) {
    first.push_back(problem.layout.literal_of({.column = column, .value = 0}));
    sizes.push_back(model.value_count(column));
  }
  for (Literal of = 0; of < padding(); ++of) cell.push_back(problem.layout.cell_of(of));
}

const std::vector<std::uint8_t>& Run::Core::flags_of(Row row) {
  flags_.assign(padding() + 1, 0);
  std::uint8_t* const flags = flags_.data();
  const Literal none = padding();
  for (std::size_t column = 0; column < row.size(); ++column)
    flags[row[column] == kUnset ? none : first[column] + row[column]] = 1;
  flags[none] = 1;
  return flags_;
}

void Run::Core::put(std::span<const Literal> tuple, std::span<Value> row, bool unset) const {
  for (const Literal of : tuple) {
    if (of != padding()) row[cell[of].column] = unset ? kUnset : cell[of].value;
  }
}

TupleList Run::Core::list_tuples(Literal begin, Literal end, const Array& rows) {
  std::vector<kernels::ScanJob> jobs;
  ColumnLoad load;
  for (Literal anchor = begin; anchor < end; ++anchor) {
    problem.add_jobs(anchor, jobs);
    const int column = problem.layout.column_of(anchor);
    if (anchor != problem.layout.first(column)) continue;
    load.tuples += census.columns[column].tuples;
    load.scan_cost += census.columns[column].scan_cost;
  }
  const int width = problem.tables.width;
  monitor.require(load.tuples * width * (kListBytesPerLiteral + 4 * width), "the list of tuples");
  collected_.reset(static_cast<std::size_t>(load.tuples), 1);
  collected_.add(
      workspace.scan(planes_of(rows), static_cast<int>(rows.size()), jobs, load.scan_cost));
  return {width, padding(), collected_.sorted()};
}

TupleList& Run::Core::missing() {
  if (!missing_) missing_ = list_tuples(0, padding());
  return *missing_;
}

kernels::Planes Run::Core::planes_of(const Array& rows) {
  const int stride = padding() + 1;
  const auto count = static_cast<int>(rows.size());
  planes_.assign(static_cast<std::size_t>(kernels::words_for(std::max(count, 1))) * stride, 0);
  kernels::Planes planes{.bits = planes_.data(), .stride = stride};
  for (int index = 0; index < count; ++index) {
    const Row row = rows[index];
    kernels::Word* const block = planes.block(index / kernels::kWordBits);
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (row[column] != kUnset) block[first[column] + row[column]] |= kernels::bit_of(index);
    }
    block[stride - 1] |= kernels::bit_of(index);
  }
  if (!executors.main.on_host()) planes.bits = device_planes_.upload(planes_);
  return planes;
}

void Run::Core::report(double fraction, std::size_t rows) {
  if (!was_interrupted) monitor.report(Progress::Phase::kGrowing, fraction, rows);
}

std::vector<std::uint64_t> ListScorer::score(const TupleList& list, const Array& rows) {
  if (list.empty() || rows.empty()) return std::vector<std::uint64_t>(rows.size());
  if (loaded_revision_ != list.revision()) tuples_ = device_tuples_.share(list.literals());
  loaded_revision_ = list.revision();
  core_.executors.main.run(kernels::Score{.planes = core_.planes_of(rows),
                                          .rows = static_cast<int>(rows.size()),
                                          .tuples = tuples_,
                                          .count = list.size(),
                                          .width = list.width(),
                                          .scores = scores_.zeros(rows.size())});
  const std::vector<kernels::Count> scores = scores_.download(rows.size());
  return {scores.begin(), scores.end()};
}

}  // namespace tway
