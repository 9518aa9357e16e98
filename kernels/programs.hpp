// The arguments of the programs that build an array. An `Executor` runs them, and every pointer
// here is into that executor's memory.
#pragma once

#include "kernels/views.hpp"

namespace tway::kernels {

/// The type of the device's 64-bit atomics.
using Count = unsigned long long;

/// The tuples of one term that include `anchor`. Without a row, their other literals are any values
/// of earlier columns. With one, they are that row's cells, but for earlier columns where `other`
/// differs: the jobs of an edit to several cells then meet each tuple once.
struct ScanJob {
  int term, factor;
  Literal anchor;
  /// In an edit: 1 if the row takes these tuples up, -1 if it gives them up. In a tally: where
  /// their count goes.
  int tag;
  const Literal* row;
  const Literal* other;
};

/// The widest vector or warp, in 32-bit lanes. Buffers have this much slack for whole loads.
inline constexpr int kMaxLanes = 32;
/// The scan's filter looks at no more rows than fit in this many words.
inline constexpr int kFilterWords = 8;
/// From here on a scan of all triples packs every row of its anchor, since many pass the filter.
inline constexpr int kTallRows = 4096;

/// Working memory for the scan: one slice for each worker. Its contents do not outlast a run.
struct ScanSpace {
  Word* words;
  int* ints;
  int workers;
  int items;        ///< the most literals that a job can have
  int level_words;  ///< the most words that a packed plane can have
  int levels;
  int width;
  int threads;  ///< of one worker

  [[nodiscard]] TWAY_SHARED std::size_t level_size() const {
    return kMaxLanes + static_cast<std::size_t>(level_words + 2) * items;
  }
  [[nodiscard]] TWAY_SHARED std::size_t words_each() const { return levels * level_size(); }
  [[nodiscard]] TWAY_SHARED std::size_t ints_each() const {
    // Two spare cache lines keep the workers' slices apart.
    return kMaxLanes + 4 * static_cast<std::size_t>(items) + 5 * threads * width + 32;
  }
};

struct Scan {
  Goal goal;
  Masks masks;
  Planes planes;
  int rows;
  ScanSpace space;
  const ScanJob* jobs;
  int job_count;
  Cost cost;  ///< of all jobs; decides how they are split, and nothing else
};

struct CollectCounts {
  Count kept;   ///< tuples of the sample that the masks allow and no row holds
  Count slots;  ///< list places taken, with some left `kFree`; past `capacity`, tuples were lost
};

/// The most list places that a worker takes at a time.
inline constexpr int kMaxReserve = 256;

/// Lists the missing tuples, anchor first and in no fixed order. Adds to `counts`.
struct Collect {
  Scan scan;
  Word sample;  ///< about this share of the tuples, out of 2^64, is listed
  Word salt;    ///< another one gives another sample
  Literal* tuples;
  Count capacity;
  CollectCounts* counts;
};

/// For each tuple that one row holds, adds its weight to `loss[column * loss_stride + row]`.
/// On the CPU each worker has its own copy of the table, `shard_stride` apart.
struct Sweep {
  Scan scan;
  std::uint32_t* loss;
  std::size_t loss_stride, shard_stride;
  Rarity rarity;
};

/// Adds the number of missing tuples of each job, which has a row, to `counts[job.tag]`. This is
/// how rows are scored while too many tuples are missing to list.
struct Tally {
  Scan scan;
  Count* counts;
};

/// For each of a batch of rows, adds the number of listed tuples that it holds to `scores`.
struct Score {
  Planes planes;
  int rows;
  const Literal* tuples;
  Count count;
  int width;
  Count* scores;
};

/// Tuples go to the score kernel in chunks of this many.
inline constexpr int kChunkTuples = 1024;

/// A stretch of a list whose tuples share their anchor.
struct alignas(64) Chunk {
  Count begin;
  int count;  ///< falls as tuples are covered
  int value;
  int group;  ///< below `Widen::groups`
};

/// What the score kernel keeps for one value of a new column, and one group of its chunks. Each
/// CPU worker has a group, so that no two write to the same cache line.
struct alignas(64) ValueScore {
  Count first_word;  ///< of its part of `Widen::held`
  Count words;
  Count left;  ///< tuples still listed
};

/// Gives each row of words `first_word` to `last_word` that lacks a value in `column` the one that
/// covers most of the listed tuples, row after row. Covered tuples become `kFree`.
struct Widen {
  Columns columns;
  Masks masks;
  Planes planes;
  int column;
  int first_word, last_word;
  Literal* tuples;
  int width;
  Chunk* chunks;
  int chunk_count;
  std::uint16_t* listed;  ///< for each chunk, the places of its tuples that are still listed
  Word* holders;          ///< for each of those, the rows of the last word that hold the rest of it
  Word* held;             ///< for each row of a word, one bit for each tuple that it could cover
  Word* open;             ///< which of those bits are still to be covered
  Count held_stride;
  ValueScore* values;  ///< [value][group]
  int groups;
  Count* gains;
  int* choices;  ///< out, for each row: its new value, or -1
};

}  // namespace tway::kernels
