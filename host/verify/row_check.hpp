// Whether one row is valid, and which values it holds. A whole row is put to the constraints as
// written; only one with an unset cell in a tied column needs the solver.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tway/array.hpp"
#include "verify/layout.hpp"
#include "verify/row_solver.hpp"

namespace tway::verifier {

struct CheckedRow {
  std::optional<std::string> fault{};
  /// With no fault: the row's own cells, then the hidden values on which all of its valid
  /// completions agree, and `kUnset` for the others.
  std::vector<Value> held{};
};

CheckedRow check_row(Row row, Rules& rules, const Layout& layout, RowSolver& solver);

}  // namespace tway::verifier
