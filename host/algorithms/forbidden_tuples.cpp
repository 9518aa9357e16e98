#include "algorithms/forbidden_tuples.hpp"

namespace tway {
namespace {

// About a second for one group of columns.
constexpr std::int64_t kClosureBudget = 50 * Constraints::kClosureBudget;

std::vector<Tuple> derive(Run::Core& core) {
  const Constraints constraints(
      core.model, core.problem.layout, [&] { Run(core).poll(); }, kClosureBudget);
  if (constraints.closed()) return constraints.forbidden();
  throw Error(
      Error::Kind::kTooLarge,
      "the minimal forbidden tuples are too many to derive; the handler 'solver' needs none");
}

int longest(const std::vector<Tuple>& tuples) {
  std::size_t size = 1;
  for (const Tuple& tuple : tuples) size = std::max(size, tuple.size());
  return static_cast<int>(size);
}

}  // namespace

ForbiddenTuples::ForbiddenTuples(Run::Core& core) : ForbiddenTuples(core, derive(core)) {}

ForbiddenTuples::ForbiddenTuples(Run::Core& core, const std::vector<Tuple>& tuples)
    : core_(core), masks_(core.padding(), tuples, {}), list_(longest(tuples), core.padding()) {
  for (const Tuple& tuple : tuples) {
    list_.push_back(tuple);
    first_columns_.push_back(core.cell[tuple.front()].column);
  }
  std::ranges::sort(first_columns_);
  first_columns_.erase(std::ranges::unique(first_columns_).begin(), first_columns_.end());
}

bool ForbiddenTuples::any_in(Row row) const {
  return std::ranges::any_of(first_columns_,
                             [&](Column column) { return any_through(row, column); });
}

std::uint64_t ForbiddenTuples::count_in(Row row) const {
  std::uint64_t count = 0;
  for (std::size_t index = 0; index < list_.size(); ++index)
    count += core_.holds(row, list_[index]) ? 1 : 0;
  return count;
}

std::uint64_t ForbiddenTuples::count_through(Row row, Column column) {
  if (!any_through(row, column)) return 0;
  std::uint64_t count = 0;
  for (auto rests = list_.rests(core_.literal(column, row[column])); !rests.empty();
       rests = rests.subspan(list_.rest_width())) {
    count += core_.holds(row, rests.first(list_.rest_width())) ? 1 : 0;
  }
  return count;
}

}  // namespace tway
