// Starter arrays for models without constraints, from algebra and from small structured searches.
// Every array is computed; none is stored. A call keeps no state, and its result depends only on
// the request, whatever the number of threads. docs/constructions.md lists the constructions.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace tway::construct {

struct Request {
  int strength = 2;
  /// The values of each column, in falling order: all at least 2, and at least `strength` columns.
  std::vector<int> sizes;
  /// The best array that the caller has. Nothing as large is built.
  std::int64_t rows_to_beat = 0;
  /// About this many nanoseconds of one core, counted and never timed.
  std::uint64_t work = 0;
  std::uint64_t seed = 0;
  /// Changes the time, never the result.
  int threads = 1;
  /// Called on the calling thread about every 10 ms, if set. What it throws ends the call.
  std::function<void()> poll;
  /// In place of the searches, make the array that an earlier outcome offered.
  bool takes_offer = false;
};

struct Starter {
  /// Row after row, `sizes.size()` wide; -1 is a free cell.
  std::vector<int> cells;
  /// Whether it covers every tuple, whatever fills the free cells.
  bool complete = false;
  /// After the caller has completed it; its rows, if it is complete.
  std::int64_t expected_rows = 0;
};

/// A slow way that is nearly sure to give a much smaller array.
struct Offer {
  std::uint64_t work = 0;
  double bytes = 0;
};

struct Outcome {
  /// At most two, the most promising first; may be empty.
  std::vector<Starter> starters;
  /// The work spent.
  std::uint64_t work = 0;
  /// Whether a call with more work could do better.
  bool worth_more_work = false;
  std::optional<Offer> offer;
};

Outcome construct(const Request& request);

}  // namespace tway::construct
