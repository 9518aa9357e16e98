#include "engine/placer.hpp"

#include <algorithm>

namespace tway {

using kernels::bit_of;
using kernels::kWordBits;
using kernels::Word;

namespace {

// A tuple looks at only the newest rows of this many words, which keeps tall arrays linear.
constexpr std::size_t kWindowWords = 512;

}  // namespace

Placer::Placer(Build& build, int column)
    : build_(build), layout_(build.problem.layout), column_(column) {}

void Placer::place(std::span<Literal> tuples) {
  if (tuples.empty()) return;
  const int width = build_.problem.tables.width;
  const Literal anchor = tuples.front();
  row_limit_ = build_.max_rows;
  if (build_.max_rows < build_.census.lower_bound) {
    // Rows are sure to run out, so each value gets its share.
    const int rows = build_.grid.rows();
    row_limit_ = rows + (build_.max_rows - rows + layout_.end(column_) - anchor - 1) /
                            (layout_.end(column_) - anchor);
  }
  // In sorted order, neighbours clash over the same cells, and the array ends about 1% longer.
  shuffle_tuples(tuples, width, build_.state.random);
  gather_rows(anchor, tuples.size() / width);
  for (std::size_t index = 0; index * width < tuples.size(); ++index) {
    if (index % 4096 == 0) {
      build_.monitor.poll();
      build_.monitor.require(build_.grid_bytes(), "the array");
    }
    place_one(build_.problem.unpadded(&tuples[index * width]));
  }
}

void Placer::gather_rows(Literal anchor, std::size_t tuples) {
  const Grid& grid = build_.grid;
  if (open_rows_.empty()) {
    open_rows_.resize(layout_.size(column_) + 1);
    planes_.resize(column_ + 1);
    for (int row = 0; row < grid.rows(); ++row) {
      if (grid.first_free(row) > column_) continue;
      const Literal cell = grid.row(row)[column_];
      (cell == kFree ? open_rows_.back() : open_rows_[cell - layout_.first(column_)])
          .push_back(row);
    }
  }
  rows_ = std::move(open_rows_[anchor - layout_.first(column_)]);
  std::vector<int>& undecided = open_rows_.back();
  const auto offered = std::min<std::ptrdiff_t>(std::ssize(undecided),
                                                1024 + 16 * static_cast<std::ptrdiff_t>(tuples));
  const auto taken = [&](int row) { return grid.row(row)[column_] != kFree; };
  undecided.erase(std::remove_if(undecided.begin(), undecided.end(), taken), undecided.end());
  rows_.insert(rows_.end(), undecided.end() - std::min(offered, std::ssize(undecided)),
               undecided.end());
  words_ = 0;
}

Word* Placer::plane(Literal literal) {
  const int column = layout_.column_of(literal);
  return free_plane(column) + (literal - layout_.first(column) + 1) * words_;
}

Word* Placer::refusals(Literal literal) {
  return plane(literal) + layout_.size(layout_.column_of(literal)) * words_;
}

void Placer::index_column(int column) {
  if (rows_.size() >= words_ * kWordBits) {
    words_ = rows_.size() * 2 / kWordBits + 1;
    for (const int stale : indexed_) planes_[stale].clear();
    indexed_.clear();
    fits_.resize(words_);
  }
  if (!planes_[column].empty()) return;
  const int planes_per_value = is_constrained(column) ? 2 : 1;
  planes_[column].resize((planes_per_value * layout_.size(column) + 1) * words_);
  indexed_.push_back(column);
  for (std::size_t slot = 0; slot < rows_.size(); ++slot) index_cell(slot, column);
}

inline void Placer::index_cell(std::size_t slot, int column) {
  const Literal cell = build_.grid.row(rows_[slot])[column];
  // `kFree` is below every literal, so it lands on plane 0 with no branch to mispredict.
  const int index = std::max(cell - layout_.first(column) + 1, 0);
  free_plane(column)[index * words_ + slot / kWordBits] |= bit_of(static_cast<int>(slot));
}

/// Fills `fitting_` with the rows that have each literal or a free cell. False if one has them all.
bool Placer::find_fits(std::span<const Literal> tuple) {
  fitting_.clear();
  if (rows_.empty()) return true;
  for (const Literal literal : tuple) index_column(layout_.column_of(literal));
  const std::size_t end = (rows_.size() + kWordBits - 1) / kWordBits;
  const std::size_t begin = end - std::min(end, kWindowWords);
  Word* __restrict fits = fits_.data();
  std::fill(fits + begin, fits + end, ~Word{0});
  // Every indexed row can take the anchor.
  for (const Literal literal : tuple.subspan(tuple.size() > 1 ? 1 : 0)) {
    const Word* __restrict same = plane(literal);
    const Word* __restrict free = free_plane(layout_.column_of(literal));
    for (std::size_t word = begin; word < end; ++word) fits[word] &= same[word] | free[word];
  }
  for (const Literal literal : tuple) {
    if (!is_constrained(layout_.column_of(literal))) continue;
    const Word* __restrict refused = refusals(literal);
    for (std::size_t word = begin; word < end; ++word) fits[word] &= ~refused[word];
  }
  for (std::size_t word = begin; word < end; ++word) {
    if (fits[word] == 0) continue;
    Word holds = fits[word];
    Word nearly_holds = holds;
    for (const Literal literal : tuple) {
      const Word same = plane(literal)[word];
      nearly_holds = (nearly_holds & same) | holds;
      holds &= same;
    }
    if (holds != 0) return false;
    fitting_.push_back({.word = word, .rows = {nearly_holds, fits[word] & ~nearly_holds}});
  }
  return true;
}

void Placer::place_one(std::span<const Literal> tuple) {
  if (!find_fits(tuple)) return;
  for (const int choice : {0, 1}) {
    for (const Fit& fit : fitting_) {
      for (Word rows = fit.rows[choice]; rows != 0; rows &= rows - 1) {
        const std::size_t slot = fit.word * kWordBits + kernels::lowest_bit(rows);
        const Literal* row = build_.grid.row(rows_[slot]);
        if (build_.problem.constraints.admits(row, tuple, Refusal::kLikely)) {
          write(slot, tuple);
          return;
        }
        note_refusal(slot, tuple);
      }
    }
  }
  add_row(tuple);
}

/// Cells are only ever added, so a row that excludes a literal need not be asked about it again.
void Placer::note_refusal(std::size_t slot, std::span<const Literal> tuple) {
  const kernels::Masks masks = build_.problem.constraints.masks().view();
  const Literal* row = build_.grid.row(rows_[slot]);
  for (const Literal literal : tuple) {
    if (row[layout_.column_of(literal)] == kFree && masks.excludes_any(literal) &&
        !masks.spans[literal].in_long_tuple && !masks.allows(layout_.view(), row, literal)) {
      refusals(literal)[slot / kWordBits] |= bit_of(static_cast<int>(slot));
    }
  }
}

void Placer::write(std::size_t slot, std::span<const Literal> tuple) {
  for (const Literal literal : tuple) {
    const int column = layout_.column_of(literal);
    build_.grid.set(rows_[slot], literal);
    free_plane(column)[slot / kWordBits] &= ~bit_of(static_cast<int>(slot));
    index_cell(slot, column);
  }
}

void Placer::add_row(std::span<const Literal> tuple) {
  if (build_.grid.rows() >= row_limit_) {
    ++build_.state.left_out;
    return;
  }
  const int row = build_.grid.add_row();
  for (const Literal literal : tuple) build_.grid.set(row, literal);
  if (build_.grid.first_free(row) > column_) return;
  rows_.push_back(row);
  if (rows_.size() > words_ * kWordBits) return;
  for (const int column : indexed_) index_cell(rows_.size() - 1, column);
}

}  // namespace tway
