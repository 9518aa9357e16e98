#include "verify/row_solver.hpp"

#include <algorithm>
#include <cadical.hpp>
#include <utility>

#include "verify/encoding.hpp"

namespace tway::verifier {
namespace {

// The cells of the row that the predicate refuses, as few as it can tell; nothing if it accepts.
std::optional<std::vector<Cell>> refused_tuple(const Predicate& predicate, Row row) {
  std::vector<Value> arguments;
  arguments.reserve(predicate.columns.size());
  for (const Column column : predicate.columns) arguments.push_back(row[column]);
  if (predicate.accepts(arguments)) return std::nullopt;

  std::vector<Cell> tuple;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Value value = std::exchange(arguments[i], kUnset);
    if (predicate.takes_partial_rows && !predicate.accepts(arguments)) continue;
    arguments[i] = value;
    tuple.push_back({.column = predicate.columns[i], .value = value});
  }
  return tuple;
}

}  // namespace

Rules::Rules(const Model& model)
    : model_(model), conditions_of_(model.column_count()), is_slow_(model.parameters.size()) {
  constexpr std::size_t kMostConditions = 64;
  is_slow_.resize(model.column_count(), true);
  for (const Constraint& constraint : model.constraints) {
    for (const Column column : columns_of(constraint.condition)) {
      if (conditions_of_[column].size() == kMostConditions) is_slow_[column] = true;
      if (!is_slow_[column]) conditions_of_[column].push_back(&constraint.condition);
    }
  }
  for (const Predicate& predicate : model.predicates) {
    for (const Column column : predicate.columns) is_slow_[column] = true;
  }
  for (const HiddenColumn& hidden : model.hidden) {
    for (const Condition& one_case : hidden.cases) {
      for (const Column column : columns_of(one_case)) is_slow_[column] = true;
    }
  }
}

bool Rules::surely_allows(std::span<Value> row, Cell cell) const {
  if (is_slow_[cell.column]) return false;
  const Value before = std::exchange(row[cell.column], cell.value);
  const bool allowed = std::ranges::all_of(conditions_of_[cell.column],
                                           [&](const Condition* of) { return holds(*of, row); });
  row[cell.column] = before;
  return allowed;
}

std::optional<std::string> Rules::broken_by(Row row) {
  std::unique_lock lock(mutex_, std::defer_lock);
  if (!model_.predicates.empty()) lock.lock();
  return broken_constraint(model_, row);
}

std::vector<std::vector<Cell>> Rules::refusals(Row row, std::size_t known) {
  if (model_.predicates.empty()) return {};
  const std::scoped_lock lock(mutex_);
  // Another thread's news may rule the row out already, without a call.
  if (known == refusals_.size()) {
    for (const Predicate& predicate : model_.predicates) {
      if (auto tuple = refused_tuple(predicate, row)) refusals_.push_back(std::move(*tuple));
    }
  }
  return {refusals_.begin() + static_cast<std::ptrdiff_t>(known), refusals_.end()};
}

struct RowSolver::Sat final : CaDiCaL::Terminator {
  Sat(const Model& model, const Layout& layout, const Crew& owner) : crew(owner) {
    solver.set("quiet", 1);
    // So that `prefer` has its way: no canned guesses, and cells decided before other variables.
    solver.set("lucky", 0);
    solver.set("reverse", 1);
    // Reading the process's time is a system call, which takes longer than most answers.
    solver.set("realtime", 1);
    solver.connect_terminator(this);
    cells = encode(model, layout.tied_columns(), solver);
  }

  bool terminate() override { return crew.stopping(); }
  [[nodiscard]] int literal(Cell cell) const { return cells[cell.column][cell.value]; }

  const Crew& crew;
  CaDiCaL::Solver solver;
  CellLiterals cells;
};

RowSolver::RowSolver(Rules& rules, const Layout& layout, const Crew& crew)
    : rules_(rules), layout_(layout), crew_(crew), row_(layout.column_count(), kUnset) {}

RowSolver::RowSolver(RowSolver&&) noexcept = default;
RowSolver::~RowSolver() = default;

bool RowSolver::solve(std::span<const Cell> all, std::span<const Cell> any) {
  if (!sat_) sat_ = std::make_unique<Sat>(rules_.model(), layout_, crew_);
  while (solve_clauses(all, any)) {
    const std::vector<std::vector<Cell>> refusals = rules_.refusals(row_, known_refusals_);
    if (refusals.empty()) return true;
    known_refusals_ += refusals.size();
    for (const std::vector<Cell>& tuple : refusals) {
      for (const Cell cell : tuple) sat_->solver.add(-sat_->literal(cell));
      sat_->solver.add(0);
    }
  }
  return false;
}

bool RowSolver::solve_clauses(std::span<const Cell> all, std::span<const Cell> any) {
  crew_.throw_if_stopping();
  CaDiCaL::Solver& solver = sat_->solver;
  for (const Cell cell : all) solver.assume(sat_->literal(cell));
  for (const Cell cell : any) solver.constrain(sat_->literal(cell));
  if (!any.empty()) solver.constrain(0);

  const int answer = solver.solve();
  if (answer == CaDiCaL::UNKNOWN) Crew::throw_interrupted();
  if (answer == CaDiCaL::UNSATISFIABLE) return false;
  const auto is_true = [&](int literal) { return solver.val(literal) == literal; };
  for (const Column column : layout_.tied_columns()) {
    const std::vector<int>& values = sat_->cells[column];
    row_[column] = static_cast<Value>(std::ranges::find_if(values, is_true) - values.begin());
  }
  return true;
}

bool RowSolver::to_blame(Cell cell) { return sat_->solver.failed(sat_->literal(cell)); }

void RowSolver::prefer(Cell cell) {
  const std::vector<int>& values = sat_->cells[cell.column];
  if (values.size() > 2) {  // two values share one variable
    for (const int literal : values) sat_->solver.phase(-literal);
  }
  sat_->solver.phase(sat_->literal(cell));
}

}  // namespace tway::verifier
