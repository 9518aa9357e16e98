// Small seeded models that between them use every feature of `Model`.
#pragma once

#include <cstdint>

#include "tway/model.hpp"

namespace tway::testing {

/// A well-formed model with at most 8 parameters and 2,000 complete rows. Most have a valid row.
/// Each required row can be completed to a valid one. A predicate that does not take partial rows
/// throws `std::logic_error` if it is given one.
Model random_model(std::uint64_t seed);

/// How many models a test is to try: `quick`, or what the variable TWAY_RANDOM_MODELS says.
std::uint64_t models_to_try(std::uint64_t quick);

}  // namespace tway::testing
