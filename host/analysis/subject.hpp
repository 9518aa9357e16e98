// A model as the analyses see it.
#pragma once

#include "constraints/constraints.hpp"
#include "engine/grid.hpp"

namespace tway {

/// Its layout is in the model's own order.
struct Subject {
  /// Throws `Error` if the model is malformed or has no valid row.
  explicit Subject(const Model& model);

  /// Throws `Error` unless the rows fit the model.
  [[nodiscard]] Grid grid_of(const Array& rows) const;
  [[nodiscard]] std::vector<Cell> cells_of(const Tuple& tuple) const;
  /// Whether it is valid, and has no value that stands for "does not apply".
  bool needs(std::span<const Literal> tuple);
  [[nodiscard]] bool has_negative(std::span<const Literal> literals) const;
  /// Fewer than `count` if hardly any is needed.
  std::vector<Tuple> random_tuples(int size, int count, kernels::Random random);

  const Model plain;
  const Layout layout{plain};
  Constraints constraints{plain, layout};
  std::vector<Column> inputs;
  std::vector<bool> is_absent, is_negative;  ///< for each literal
};

inline kernels::Planes planes_of(Grid& grid) {
  return {.bits = grid.planes().data(), .stride = grid.plane_stride()};
}

}  // namespace tway
