#include "verify/encoding.hpp"

#include <cadical.hpp>
#include <cstddef>
#include <utility>

namespace tway::verifier {
namespace {

class Encoder {
 public:
  Encoder(CaDiCaL::Solver& solver, Column columns)
      : solver_(solver), cells_(columns), truth_(fresh()) {
    solver_.clause(truth_);
  }

  void add_column(Column column, Value values) {
    std::vector<int>& literals = cells_[column];
    if (values == 2) {
      const int second = fresh();
      literals = {-second, second};
    } else {
      literals.resize(values);
      for (int& literal : literals) literal = fresh();
      require_exactly_one(literals);
    }
    // These are assumed again and again, so the solver must not eliminate them.
    for (const int literal : literals) solver_.freeze(literal);
  }

  // The first case that holds sets the value; the column's own clauses rule out the others.
  void define(Column column, const HiddenColumn& hidden) {
    int none_so_far = truth_;
    for (std::size_t value = 0; value < hidden.cases.size(); ++value) {
      const int holds = literal_for(hidden.cases[value]);
      solver_.clause(-none_so_far, -holds, cells_[column][value]);
      none_so_far = conjunction({none_so_far, -holds});
    }
    solver_.clause(-none_so_far, cells_[column].back());
  }

  // Clauses, and conjunctions of them, need no variable of their own.
  void require(const Condition& condition) {
    if (condition.kind == Condition::Kind::kAll) {
      for (const Condition& operand : condition.operands) require(operand);
    } else if (condition.kind == Condition::Kind::kAny) {
      solver_.clause(literals_for(condition.operands, 1));
    } else {
      solver_.clause(literal_for(condition));
    }
  }

  CellLiterals take_cells() { return std::move(cells_); }

 private:
  int fresh() { return solver_.declare_one_more_variable(); }

  // A sequential counter, linear in the number of values.
  void require_exactly_one(const std::vector<int>& literals) {
    solver_.clause(literals);
    int some_so_far = literals.front();
    for (const int literal : std::span(literals).subspan(1)) {
      solver_.clause(-some_so_far, -literal);
      some_so_far = -conjunction({-some_so_far, -literal});
    }
  }

  int conjunction(std::vector<int> literals) {
    const int all = fresh();
    for (int& literal : literals) {
      solver_.clause(-all, literal);
      literal = -literal;
    }
    literals.push_back(all);
    solver_.clause(literals);
    return all;
  }

  std::vector<int> literals_for(const std::vector<Condition>& conditions, int sign) {
    std::vector<int> literals;
    literals.reserve(conditions.size());
    for (const Condition& condition : conditions) literals.push_back(sign * literal_for(condition));
    return literals;
  }

  // A literal that is true exactly when the condition holds.
  int literal_for(const Condition& condition) {
    switch (condition.kind) {
      case Condition::Kind::kIs:
        return cells_[condition.cell.column][condition.cell.value];
      case Condition::Kind::kNot:
        return -literal_for(condition.operands.front());
      case Condition::Kind::kAll:
        return conjunction(literals_for(condition.operands, 1));
      case Condition::Kind::kAny:
        return -conjunction(literals_for(condition.operands, -1));
    }
    return -truth_;
  }

  CaDiCaL::Solver& solver_;
  CellLiterals cells_;
  int truth_;
};

}  // namespace

void append_columns(const Condition& condition, std::vector<Column>& columns) {
  if (condition.kind == Condition::Kind::kIs) columns.push_back(condition.cell.column);
  for (const Condition& operand : condition.operands) append_columns(operand, columns);
}

CellLiterals encode(const Model& model, std::span<const Column> columns, CaDiCaL::Solver& solver) {
  Encoder encoder(solver, model.column_count());
  for (const Column column : columns) encoder.add_column(column, model.value_count(column));
  auto hidden_column = static_cast<Column>(model.parameters.size());
  for (const HiddenColumn& hidden : model.hidden) encoder.define(hidden_column++, hidden);
  for (const Constraint& constraint : model.constraints) encoder.require(constraint.condition);
  return encoder.take_cells();
}

}  // namespace tway::verifier
