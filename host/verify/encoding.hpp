// A model's constraints and hidden columns as clauses, by the Tseitin transformation. The only part
// of the verifier that looks inside a `Condition`.
#pragma once

#include <span>
#include <vector>

#include "tway/model.hpp"

namespace CaDiCaL {
class Solver;
}

namespace tway::verifier {

/// Appends the columns that a condition mentions.
void append_columns(const Condition& condition, std::vector<Column>& columns);

/// By column and value, the solver's literal that is true when the column has that value.
using CellLiterals = std::vector<std::vector<int>>;

/// Adds clauses whose solutions are the rows that meet the constraints; predicates are left out.
/// `columns`, which alone get literals, must have every hidden column and every column mentioned.
CellLiterals encode(const Model& model, std::span<const Column> columns, CaDiCaL::Solver& solver);

}  // namespace tway::verifier
