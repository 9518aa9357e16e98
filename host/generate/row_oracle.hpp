#pragma once

#include <string>

#include "constraints/constraints.hpp"

namespace tway {

/// Says whether partial rows can be completed, in the model's own numbering.
class RowOracle {
 public:
  /// The model must be plain, and outlive this. Throws `Error` if no row is valid.
  explicit RowOracle(const Model& plain);

  bool admits(Row row) { return constraints_.admits(layout_.to_literals(row).data()); }
  /// The rules that a refused row cannot meet together.
  std::string blame(Row row) { return constraints_.blame(layout_.to_literals(row).data()); }

 private:
  Layout layout_;
  Constraints constraints_;
};

}  // namespace tway
