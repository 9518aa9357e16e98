// Arbitraries: sources of test values that have a default, can be drawn at random, and shrink.
// docs/properties.md is the guide.
#pragma once

#include "tway/arbitrary/collections.hpp"
#include "tway/arbitrary/composition.hpp"
#include "tway/arbitrary/scalars.hpp"
