#include "engine/list_growth.hpp"

#include <algorithm>

#include "engine/placer.hpp"

namespace tway {

using kernels::kWordBits;

namespace {

// A longer list leaves the caches, and is not worth the few rows that it saves.
constexpr std::size_t kLongestList = 2'000'000;
constexpr std::size_t kLongestSample = 250'000;
// Words of the grid that choose in one launch. More would delay progress and cancellation.
constexpr int kWordsPerLaunch = 64;

double bytes_per_tuple(int width) {
  return width * sizeof(Literal) + sizeof(std::uint16_t) + 2.25 * sizeof(kernels::Word);
}

}  // namespace

ListGrowth::ListGrowth(Build& build)
    : build_(build), executor_(build.workspace.executor()), list_(build.workspace) {}

void ListGrowth::add_column(int column, bool starts_at_random) {
  GrowthState& state = build_.state;
  state.random_share = std::max(state.random_share, starts_at_random ? kRandomShare : 0);
  list_.set_sample(starts_at_random ? state.sample : ~kernels::Word{0});
  const int rows = build_.grid.rows();
  const bool out_of_rows = rows >= build_.max_rows || build_.max_rows < build_.census.lower_bound;
  // Where so few rows leave most tuples missing anyway, each one's choice counts.
  const ColumnLoad& load = build_.census.columns[column];
  const bool all_choose = !starts_at_random || (out_of_rows && rows < 3 * load.tuples / load.sets);
  int decided = all_choose ? 0 : static_cast<int>(state.random_share * rows);
  if (starts_at_random) {
    if (!state.shuffled && rows - state.rows_before <= rows / 300) shuffle_rows();
    state.rows_before = rows;
  }
  fill_at_random(column, decided);
  // Whether the list is too long is settled first, so that the memory has no say in the rows.
  for (;;) {
    collect(column, affordable(room_));
    if (starts_at_random && out_of_rows && list_.kept() > kLongestSample) {
      state.sample = list_.thin_to(0.7 * kLongestSample);
    } else if (starts_at_random && decided < rows && list_.kept() > kLongestList) {
      state.random_share += 0.05;
      decided = std::min(rows, static_cast<int>(state.random_share * rows));
      fill_at_random(column, decided);
    } else {
      break;
    }
  }
  if (list_.kept() > room_ / 4 * 3) room_ = list_.kept() / 2 * 3;
  while (list_.overflowed()) {
    if (affordable(list_.kept()) < list_.kept()) decided = widen_by_scans(column, decided);
    collect(column, affordable(room_));
  }
  const std::size_t left = widen(column, decided);
  if (list_.is_sample() || build_.skips_placing(column)) {
    state.left_out += (list_.is_sample() ? 1 : 0) + static_cast<double>(left) / list_.share();
  } else if (left != 0) {
    place(column);
  }
}

std::size_t ListGrowth::affordable(std::size_t wanted) const {
  const int rows = build_.grid.rows();
  const double each = bytes_per_tuple(build_.problem.tables.width);
  const double other = build_.grid_bytes() + Grid::plane_bytes(build_.problem.layout, rows);
  const double left = build_.monitor.memory(other + each * static_cast<double>(wanted)) - other;
  return static_cast<std::size_t>(std::clamp(left / each, 0.0, static_cast<double>(wanted)));
}

/// Early rows have much in common, and lack the rare tuples that later rows were added for, so as
/// the random ones they leave a long list. But late rows have the free cells, and giving those
/// random values costs 5 to 10% more rows while the array is still growing fast.
void ListGrowth::shuffle_rows() {
  const Layout& layout = build_.problem.layout;
  std::vector<Literal> cells = build_.grid.cells();
  shuffle_tuples(std::span(cells).subspan(build_.problem.required.size()), layout.columns(),
                 build_.state.random);
  build_.grid = Grid(layout);
  build_.grid.add_rows(cells);
  build_.state.shuffled = true;
}

void ListGrowth::fill_at_random(int column, int rows) {
  const kernels::Masks masks = build_.problem.constraints.masks().view();
  const kernels::Columns columns = build_.problem.layout.view();
  for (int row = 0; row < rows; ++row) {
    if (build_.grid.row(row)[column] != kFree) continue;
    build_.grid.set(row,
                    masks.any_allowed(columns, build_.grid.row(row), column, build_.state.random));
  }
}

void ListGrowth::collect(int column, std::size_t room) {
  const Layout& layout = build_.problem.layout;
  // The list should be about as long as the last, and listing a tuple takes some 30 nanoseconds.
  const double listing = 30.0 * static_cast<double>(list_.kept());
  const double cost = (build_.census.columns[column].scan_cost + listing) / layout.size(column);
  planes_ = build_.workspace.load_planes(build_.grid);
  list_.reset(room, layout.size(column));
  value_ends_.clear();
  std::vector<kernels::ScanJob> jobs;
  for (Literal anchor = layout.first(column); anchor < layout.end(column); ++anchor) {
    jobs.clear();
    build_.problem.add_jobs(anchor, jobs);
    list_.add(build_.workspace.scan(planes_, build_.grid.rows(), jobs, cost));
    value_ends_.push_back(list_.slots());
    build_.monitor.poll();
  }
}

/// While the list does not fit, the next rows make the same choices from a scan for each value.
/// Returns the first row that is still to choose.
int ListGrowth::widen_by_scans(int column, int first_row) {
  Grid& grid = build_.grid;
  Problem& problem = build_.problem;
  if (first_row >= grid.rows()) {
    build_.monitor.require(
        build_.grid_bytes() + Grid::plane_bytes(problem.layout, grid.rows()) +
            bytes_per_tuple(problem.tables.width) * static_cast<double>(list_.kept() + 1),
        "the list of missing tuples");
  }
  const Literal first = problem.layout.first(column);
  const int end_row = std::min(grid.rows(), first_row + std::max(kWordBits, grid.rows() / 16));
  const int values = problem.layout.size(column);
  std::vector<kernels::ScanJob> jobs;
  for (Literal anchor = first; anchor < first + values; ++anchor) problem.add_jobs(anchor, jobs);
  for (int row = first_row; row < end_row; ++row) {
    if (grid.row(row)[column] != kFree) continue;
    build_.monitor.poll();
    std::vector<Literal> earlier(grid.row(row), grid.row(row) + column);
    earlier.resize(problem.layout.columns(), kFree);
    const Literal* cells = row_.share(earlier);
    for (kernels::ScanJob& job : jobs) {
      job.tag = job.anchor - first;
      job.row = job.other = cells;
    }
    const double cost = build_.census.columns[column].sets * values;
    executor_.run(kernels::Tally{
        .scan = build_.workspace.scan(build_.workspace.load_planes(grid), grid.rows(), jobs, cost),
        .counts = gains_.zeros(values)});
    std::vector<kernels::Count> gains = gains_.download(values);
    const int best = kernels::best_value(gains.data(), values, row, [&](int value) {
      const Literal literal = first + value;
      return problem.constraints.admits(grid.row(row), {&literal, 1});
    });
    if (best >= 0) grid.set(row, first + best);
  }
  return end_row;
}

/// Returns how many tuples are left on the list.
std::size_t ListGrowth::widen(int column, int first_row) {
  const int rows = build_.grid.rows();
  if (first_row >= rows || list_.kept() == 0) return list_.kept();
  const int groups = executor_.on_host() ? executor_.workers_for(8 * list_.slots()) : 1;
  std::vector<kernels::Chunk> chunks;
  std::vector<kernels::ValueScore> values(value_ends_.size() * groups);
  std::size_t begin = 0;
  for (int value = 0; value < std::ssize(value_ends_); ++value) {
    for (; begin < value_ends_[value]; begin += chunks.back().count) {
      const auto count = static_cast<int>(
          std::min<std::size_t>(value_ends_[value] - begin, kernels::kChunkTuples));
      const auto group = static_cast<int>(chunks.size() % groups);
      chunks.push_back({.begin = begin, .count = count, .value = value, .group = group});
      values[value * groups + group].words += kernels::words_for(count);
    }
  }
  std::size_t held_words = 0;
  for (kernels::ValueScore& value : values) {
    value.first_word = held_words;
    held_words += (value.words + 7) / 8 * 8;
  }
  // An odd number of cache lines keeps the rows of `held` out of each other's cache sets.
  held_words = ((held_words / 8 + 1) | 1) * 8;
  const std::size_t slots = std::max(list_.slots(), affordable(room_));
  held_.reserve(std::max(held_words, slots / kWordBits) * kWordBits);
  kernels::Widen widen{.columns = build_.workspace.goal().columns,
                       .masks = build_.workspace.masks(),
                       .planes = planes_,
                       .column = column,
                       .first_word = first_row / kWordBits,
                       .last_word = 0,
                       .tuples = list_.data(),
                       .width = build_.problem.tables.width,
                       .chunks = nullptr,
                       .chunk_count = static_cast<int>(chunks.size()),
                       .listed = listed_.reserve(slots),
                       .holders = holders_.reserve(slots),
                       .held = held_.data(),
                       .open = open_.reserve(held_words),
                       .held_stride = held_words,
                       .values = values_.upload(values),
                       .groups = groups,
                       .gains = gains_.reserve(value_ends_.size()),
                       .choices = choices_.upload(std::vector<int>(rows, -1))};
  for (; widen.first_word * kWordBits < rows; widen.first_word += kWordsPerLaunch) {
    widen.last_word = std::min(widen.first_word + kWordsPerLaunch, kernels::words_for(rows)) - 1;
    widen.chunks = chunks_.upload(chunks);
    executor_.run(widen);
    build_.monitor.poll();
  }
  const std::vector<int> choices = choices_.download(rows);
  for (int row = 0; row < rows; ++row) {
    if (choices[row] >= 0) build_.grid.set(row, build_.problem.layout.first(column) + choices[row]);
  }
  std::size_t left = 0;
  for (const kernels::ValueScore& value : values_.download(values.size())) left += value.left;
  return left;
}

void ListGrowth::place(int column) {
  std::vector<Literal> tuples = list_.sorted();
  const std::size_t width = build_.problem.tables.width;
  Placer placer(build_, column);
  for (std::size_t begin = 0, end = 0; begin < tuples.size(); begin = end) {
    while (end < tuples.size() && tuples[end] == tuples[begin]) end += width;
    placer.place(std::span(tuples).subspan(begin, end - begin));
  }
}

}  // namespace tway
