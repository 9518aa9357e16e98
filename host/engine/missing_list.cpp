#include "engine/missing_list.hpp"

#include <algorithm>

namespace tway {

void MissingList::reset(std::size_t tuples, int scans) {
  kernels::Executor& executor = workspace_.executor();
  // Only CPU workers leave places unused.
  const std::size_t workers = executor.on_host() ? executor.workers_for(~kernels::Cost{0}) : 0;
  capacity_ = tuples + workers * scans * kernels::kMaxReserve;
  tuples_.reserve(capacity_ * workspace_.goal().width);
  device_counts_.zeros(1);
  counts_ = {};
}

void MissingList::add(const kernels::Scan& scan) {
  if (scan.job_count == 0) return;
  workspace_.executor().run(kernels::Collect{.scan = scan,
                                             .sample = sample_,
                                             .salt = salt_,
                                             .tuples = tuples_.data(),
                                             .capacity = capacity_,
                                             .counts = device_counts_.data()});
  counts_ = device_counts_.front();
}

kernels::Word MissingList::thin_to(double tuples) {
  const double share = std::min(0.8, tuples / static_cast<double>(kept()));
  sample_ = static_cast<kernels::Word>(static_cast<double>(sample_) * share);
  return sample_;
}

std::vector<Literal> MissingList::sorted() {
  return workspace_.executor().sorted(tuples_.data(), slots(), workspace_.goal().width);
}

std::vector<Literal> MissingList::find_all(const Problem& problem, const Census& census, Grid& grid,
                                           int term, std::size_t most) {
  std::vector<kernels::ScanJob> jobs;
  for (Literal anchor = problem.layout.literals() - 1; anchor >= 0; --anchor) {
    problem.add_jobs(anchor, jobs);
  }
  if (term >= 0) std::erase_if(jobs, [&](const kernels::ScanJob& job) { return job.term != term; });
  const kernels::Planes planes = workspace_.load_planes(grid);
  // Rows since the last call have covered its sample, so this one must be another.
  salt_ = kernels::scramble(grid.rows());
  // The last call tells about how large a sample will fit.
  const double more = share() * 0.8 * static_cast<double>(most) / static_cast<double>(kept() + 1);
  sample_ =
      is_sample() && more < 0.8 ? static_cast<kernels::Word>(more * 0x1p64) : ~kernels::Word{0};
  for (;; thin_to(0.8 * static_cast<double>(most))) {
    reset(static_cast<std::size_t>(std::min(static_cast<double>(most), census.total.tuples)), 1);
    add(workspace_.scan(planes, grid.rows(), jobs, census.total.scan_cost));
    if (kept() <= most) return sorted();
  }
}

std::optional<std::vector<int>> find_gaps(const Problem& problem, const Census& census,
                                          Workspace& workspace, Grid& grid, std::size_t most,
                                          const std::function<bool(const Literal*)>& is_wanted) {
  std::vector<int> gaps;
  const int width = problem.tables.width;
  MissingList list(workspace);
  for (int term = 0; term < std::ssize(problem.tables.terms); ++term) {
    const std::vector<Literal> tuples = list.find_all(problem, census, grid, term, most);
    if (list.is_sample()) return std::nullopt;
    for (auto tuple = tuples.begin(); tuple != tuples.end(); tuple += width) {
      if (!is_wanted(&*tuple)) continue;
      gaps.insert(gaps.end(), {term, 1});
      gaps.insert(gaps.end(), tuple, tuple + width);
    }
  }
  return gaps;
}

void remove_held(std::vector<Literal>& list, int width, const std::vector<std::uint8_t>& held) {
  const std::uint8_t* flags = held.data();
  Literal* kept = list.data();
  for (const Literal *at = kept, *end = at + list.size(); at != end; at += width) {
    std::uint8_t covered = 1;
    for (int i = 0; i < width; ++i) {
      kept[i] = at[i];
      covered &= flags[at[i]];
    }
    kept += covered != 0 ? 0 : width;
  }
  list.resize(kept - list.data());
}

}  // namespace tway
