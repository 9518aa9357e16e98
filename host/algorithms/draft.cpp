#include "algorithms/draft.hpp"

#include "engine/build.hpp"

namespace tway {
namespace {

// Divisible by every size up to 16, so that equal densities tie.
constexpr std::uint64_t kWholeTuple = 720'720;

/// The sum of `worth(codes)` over the listed tuples that have `literal`.
template <class Worth>
std::uint64_t sum_over(TupleList& list, Literal literal, const Draft& draft, const Worth& worth) {
  const std::span<const Literal> rests = list.rests(literal);
  const int* const lack = draft.lack.data();
  const auto width = static_cast<std::size_t>(list.rest_width());
  std::uint64_t sum = 0;
  if (width == 1) {
    for (const Literal other : rests) sum += worth(lack[other]);
    return sum;
  }
  for (std::size_t at = 0; at < rests.size(); at += width) {
    int codes = 0;
    for (std::size_t i = 0; i < width; ++i) codes += lack[rests[at + i]];
    sum += worth(codes);
  }
  return sum;
}

std::uint64_t completed(TupleList& list, Literal literal, const Draft& draft) {
  return sum_over(list, literal, draft, [](int codes) { return codes == 0 ? 1U : 0U; });
}

}  // namespace

Drafting::Drafting(Run::Core& core)
    : core_(core), unfixed_(std::ranges::max(core.sizes) + 1), shares_(2 * unfixed_ + 1) {
  shares_[0] = kWholeTuple;
  for (int size = 1; size < unfixed_; ++size) shares_[unfixed_ + size] = kWholeTuple / size;
  for (const Cell cell : core.cell) empty_lack_.push_back(unfixed_ + core.sizes[cell.column]);
  empty_lack_.push_back(0);
}

Draft Drafting::start(std::vector<Value> row) {
  Draft draft{.row = std::move(row), .order = {}, .lack = empty_lack_};
  for (Column column = 0; column < core_.columns(); ++column) {
    if (draft.row[column] == kUnset) {
      draft.order.push_back(column);
    } else {
      fix(draft, column, draft.row[column]);
    }
  }
  shuffle_tuples(draft.order, 1, core_.random);
  return draft;
}

void Drafting::fix(Draft& draft, Column column, Value value) const {
  draft.row[column] = value;
  for (Value other = 0; other < core_.sizes[column]; ++other)
    draft.lack[core_.literal(column, other)] = other == value ? 0 : 2 * unfixed_;
}

void Drafting::gains(std::span<const Draft> drafts, std::vector<std::uint64_t>& out) {
  TupleList& missing = core_.missing();
  const double walk = static_cast<double>(missing.literals().size()) * missing.rest_width() /
                      static_cast<double>(core_.padding());
  const bool scans =
      walk > static_cast<double>(core_.problem.dearest_cell()) || !core_.executors.main.on_host();
  out.clear();
  if (scans) tally(drafts, out);
  std::size_t at = 0;
  for (const Draft& draft : drafts) {
    for (Value value = 0; !draft.order.empty() && value < core_.sizes[draft.order.back()];
         ++value) {
      const Literal literal = core_.literal(draft.order.back(), value);
      if (scans) {
        out[at++] -= completed(core_.struck, literal, draft);
      } else {
        out.push_back(completed(missing, literal, draft));
      }
    }
  }
}

/// Counts struck tuples too.
void Drafting::tally(std::span<const Draft> drafts, std::vector<std::uint64_t>& out) {
  const int columns = core_.columns();
  std::vector<Literal> cells;
  for (const Draft& draft : drafts)
    std::ranges::copy(core_.problem.layout.to_literals(draft.row), std::back_inserter(cells));
  const Literal* row = cells_.share(cells);
  std::vector<kernels::ScanJob> jobs;
  int tag = 0;
  for (const Draft& draft : drafts) {
    for (Value value = 0; !draft.order.empty() && value < core_.sizes[draft.order.back()];
         ++value) {
      const std::size_t first_job = jobs.size();
      core_.problem.add_jobs(core_.literal(draft.order.back(), value), jobs);
      for (kernels::ScanJob& job : std::span(jobs).subspan(first_job)) {
        job.tag = tag;
        job.row = job.other = row;
      }
      ++tag;
    }
    row += columns;
  }
  if (loaded_rows_ != core_.covered.rows()) planes_ = core_.workspace.load_planes(core_.covered);
  loaded_rows_ = core_.covered.rows();
  counts_.zeros(tag);
  if (!jobs.empty()) {
    const double cost = static_cast<double>(core_.problem.dearest_cell()) * tag / 2;
    core_.executors.main.run(kernels::Tally{
        .scan = core_.workspace.scan(planes_, loaded_rows_, jobs, cost), .counts = counts_.data()});
  }
  std::ranges::copy(counts_.download(tag), std::back_inserter(out));
}

std::uint64_t Drafting::density(const Draft& draft, Column column, Value value) {
  const std::uint64_t* const shares = shares_.data();
  const int clash = 2 * unfixed_;
  return sum_over(core_.missing(), core_.literal(column, value), draft,
                  [&](int codes) { return shares[std::min(codes, clash)]; });
}

}  // namespace tway
