// A path names one test and parameter at each depth. In a replay key (kind `t`) the subject is the
// hash of the root's name, and the numbers are:
//
//   whole, (test, its parameter) for each depth from the root
//
// `whole` is 1 if the last test's subtree runs too. A test is its `TestInfo::label`, which comes
// from its name, so a key outlives the adding and moving of other tests.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "tway/test_tree/run.hpp"

namespace tway::detail::trees {

std::string key_of(std::span<const TestStep> path, bool whole);

}  // namespace tway::detail::trees
