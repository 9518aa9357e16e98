// Fits the arrays of host/construct to a model: their symbols become the live values of its
// columns, cells that break a constraint are freed, and growth adds what is then missing.
#pragma once

#include <optional>

#include "construct/construct.hpp"
#include "engine/build.hpp"

namespace tway {

struct StarterRequest {
  int rows_to_beat;
  std::uint64_t work;
  std::uint64_t seed;
  int threads;
  bool takes_offer;
};

struct StarterOutcome {
  std::optional<Grid> grid;  ///< the smallest, complete and with no free cell
  std::uint64_t work = 0;
  bool worth_more_work = false;
  std::optional<construct::Offer> offer;
};

/// Whether the goal is a plain strength, with no rows to include.
bool suits_starters(const Problem& problem);

StarterOutcome make_starter(Problem& problem, const Census& census, Workspace& workspace,
                            Monitor& monitor, const StarterRequest& request);

}  // namespace tway
