// Between slices of the search, a job now and then spends a round on lower bounds and starters. A
// round may have as much work as the job has done so far. So the schedule needs no end in view, and
// a timed run is the start of any longer one.
#pragma once

#include "engine/portfolio.hpp"

namespace tway {

struct Round {
  Problem& problem;
  const Census& census;
  Workspace& workspace;
  Monitor& monitor;
  Portfolio& portfolio;
  std::uint64_t seed, work_done, work_left;
};

/// Does nothing unless a round is due. One that is cut short leaves no trace.
RoundState run_round(const Round& round, RoundState state);

}  // namespace tway
