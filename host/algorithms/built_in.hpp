// The algorithms and handlers that a `Registry` starts with. docs/algorithms.md describes them.
#pragma once

#include "tway/methods.hpp"

namespace tway {

std::unique_ptr<Algorithm> make_aetg(Settings& settings);
std::unique_ptr<Algorithm> make_dda(Settings& settings);
std::unique_ptr<Algorithm> make_ipo(Settings& settings);
std::unique_ptr<Algorithm> make_pso(Settings& settings);
std::unique_ptr<Algorithm> make_sa(Settings& settings);
std::unique_ptr<Algorithm> make_ts(Settings& settings);

std::unique_ptr<Handler> make_verify(Settings& settings);
std::unique_ptr<Handler> make_solver(Settings& settings);
std::unique_ptr<Handler> make_tolerate(Settings& settings);
std::unique_ptr<Handler> make_replace(Settings& settings);

}  // namespace tway
