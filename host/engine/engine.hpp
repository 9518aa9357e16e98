// The engine's entry points. They take plain models; host/generate does the rest.
#pragma once

#include "tway/generate.hpp"

namespace tway {

/// Completes and shrinks `rows`, which may be empty.
Result run_engine(const Model& model, const Array& rows, const Options& options);

std::vector<Outcome> run_engine_on_many(std::span<const Task> tasks, Device device, int threads);

Info describe_plain(const Model& model);

}  // namespace tway
