#include "verify/encoding.hpp"

#include <cadical.hpp>
#include <cstddef>
#include <utility>

#include "verify/gates.hpp"

namespace tway::verifier {
namespace {

class Encoder {
 public:
  Encoder(CaDiCaL::Solver& solver, Column columns)
      : solver_(solver), cells_(columns), gates_(solver) {}

  void add_column(Column column, Value values) {
    std::vector<int>& literals = cells_[column];
    if (values == 2) {
      const int second = gates_.fresh();
      literals = {-second, second};
    } else {
      literals.resize(values);
      for (int& literal : literals) literal = gates_.fresh();
      require_exactly_one(literals);
    }
    // These are assumed again and again, so the solver must not eliminate them.
    for (const int literal : literals) solver_.freeze(literal);
  }

  // The first case that holds sets the value; the column's own clauses rule out the others.
  void define(Column column, const HiddenColumn& hidden) {
    int none_so_far = gates_.truth();
    for (std::size_t value = 0; value < hidden.cases.size(); ++value) {
      const int holds = literal_for(hidden.cases[value]);
      solver_.clause(-none_so_far, -holds, cells_[column][value]);
      none_so_far = gates_.conjunction({none_so_far, -holds});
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
  // A sequential counter, linear in the number of values.
  void require_exactly_one(const std::vector<int>& literals) {
    solver_.clause(literals);
    int some_so_far = literals.front();
    for (const int literal : std::span(literals).subspan(1)) {
      solver_.clause(-some_so_far, -literal);
      some_so_far = -gates_.conjunction({-some_so_far, -literal});
    }
  }

  std::vector<int> literals_for(const std::vector<Condition>& conditions, int sign) {
    std::vector<int> literals;
    literals.reserve(conditions.size());
    for (const Condition& condition : conditions) literals.push_back(sign * literal_for(condition));
    return literals;
  }

  Gates::Number number_for(const Expression& expression) {
    if (expression.kind == Expression::Kind::kConstant) {
      return gates_.selection(expression.numbers, std::vector{gates_.truth()});
    }
    if (expression.kind == Expression::Kind::kColumn) {
      return gates_.selection(expression.numbers, cells_[expression.column]);
    }
    const Gates::Number left = number_for(expression.operands.front());
    return gates_.operation(expression.kind, left, number_for(expression.operands.back()));
  }

  // A literal that is true exactly when the condition holds.
  int literal_for(const Condition& condition) {
    switch (condition.kind) {
      case Condition::Kind::kIs:
        return cells_[condition.cell.column][condition.cell.value];
      case Condition::Kind::kNot:
        return -literal_for(condition.operands.front());
      case Condition::Kind::kAll:
        return gates_.conjunction(literals_for(condition.operands, 1));
      case Condition::Kind::kAny:
        return -gates_.conjunction(literals_for(condition.operands, -1));
      case Condition::Kind::kIn: {
        std::vector<int> members;
        members.reserve(condition.values.size());
        for (const Value value : condition.values) {
          members.push_back(cells_[condition.cell.column][value]);
        }
        return gates_.disjunction(std::move(members));
      }
      case Condition::Kind::kIff: {
        const std::vector<int> sides = literals_for(condition.operands, 1);
        return -gates_.parity(sides.front(), sides.back());
      }
      case Condition::Kind::kCompare: {
        const Gates::Number left = number_for(condition.sides.front());
        return gates_.comparison(left, condition.relation, number_for(condition.sides.back()));
      }
    }
    return -gates_.truth();
  }

  CaDiCaL::Solver& solver_;
  CellLiterals cells_;
  Gates gates_;
};

}  // namespace

void append_columns(const Condition& condition, std::vector<Column>& columns) {
  for (const Column column : columns_of(condition)) columns.push_back(column);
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
