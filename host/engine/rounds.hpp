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
  std::uint64_t seed, work_done, work_left;
};

/// For pairs without constraints, formulas take less time than growth did. Their array takes the
/// place of the complete grid if it is much smaller.
void try_formulas(const Round& round, Grid& grid);

/// Where setting a search up takes long, a starter gets that much work first, and takes the place
/// of the complete grid if it is smaller. So does one that the constructions then offer.
/// The state keeps up with the grid, even if it is cut short.
void run_opening(const Round& round, Grid& grid, RoundState& state);

/// Does nothing unless a round is due. One that is cut short leaves no trace.
RoundState run_round(const Round& round, Portfolio& portfolio, RoundState state);

}  // namespace tway
