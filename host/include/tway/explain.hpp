// What a model's constraints do, for the person who wrote them. The model must be well formed.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tway/model.hpp"

namespace tway {

/// Why no valid row holds these cells: constraints of which none can be spared, in words. Empty if
/// some valid row does hold them.
std::string why_impossible(const Model& model, const std::vector<Cell>& cells);

struct RedundantConstraint {
  std::size_t index = 0;  ///< in `Model::constraints`
  std::string name;
};

/// The search takes a call to a solver for each constraint, and each call goes through them all.
inline constexpr std::size_t kMostConstraintsToCompare = 2'000;

/// Constraints that can all be removed without making another row valid; of two equal ones, the
/// later. Nothing if the model has more than `kMostConstraintsToCompare`.
std::optional<std::vector<RedundantConstraint>> redundant_constraints(const Model& model);

}  // namespace tway
