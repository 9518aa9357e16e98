// Hopeless jobs end before they start, in an `Error` that gives their size.
#pragma once

#include "engine/census.hpp"
#include "engine/monitor.hpp"

namespace tway {

void refuse_if_too_large(const Problem& problem, const Census& census, const Options& options,
                         Monitor& monitor);

/// By an estimate of growth by columns on the CPU. Growth by rows beats that only on wide models.
void refuse_if_too_slow(const Problem& problem, const Census& census, const Options& options,
                        int cores);

}  // namespace tway
