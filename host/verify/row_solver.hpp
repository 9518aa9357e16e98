// Finds valid rows with CaDiCaL. Predicates join in lazily: each row that the solver proposes is
// put to them, and a refusal becomes a clause, until a row passes or none is left.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tway/model.hpp"
#include "verify/crew.hpp"
#include "verify/layout.hpp"

namespace tway::verifier {

/// The model as all threads share it. Lets one at a time call its predicates, and pools their
/// refusals.
class Rules {
 public:
  explicit Rules(const Model& model);

  [[nodiscard]] const Model& model() const { return model_; }

  /// As `tway::broken_constraint`.
  std::optional<std::string> broken_by(Row row);

  /// True only if a valid row stays so with this cell in it. It does not look where that is slow.
  bool surely_allows(std::span<Value> row, Cell cell) const;

  /// Puts a row, with its hidden columns, to the predicates. Returns the tuples that they have
  /// refused to any thread, but for the first `known`; if there are none, the row has passed.
  std::vector<std::vector<Cell>> refusals(Row row, std::size_t known);

 private:
  const Model& model_;
  std::vector<std::vector<const Condition*>> conditions_of_;
  std::vector<bool> is_slow_;  // for a column in many constraints, a predicate or a hidden column
  std::mutex mutex_;
  std::vector<std::vector<Cell>> refusals_;
};

/// For one thread. Every cell passed in is of a tied column. The clauses are built on first use.
class RowSolver {
 public:
  RowSolver(Rules& rules, const Layout& layout, const Crew& crew);
  RowSolver(RowSolver&&) noexcept;
  ~RowSolver();

  /// Whether a valid row holds all of `all` and, unless `any` is empty, at least one of `any`.
  bool solve(std::span<const Cell> all, std::span<const Cell> any = {});

  /// After a yes: that row, with its hidden columns, and `kUnset` in free columns.
  [[nodiscard]] Row row() const { return row_; }

  /// After a yes: true only if that row is valid with this cell too.
  bool surely_allows(Cell cell) { return rules_.surely_allows(row_, cell); }

  /// After a no: whether this one of `all` was part of the reason.
  bool to_blame(Cell cell);

  /// After any answer: a hint for the rows to come.
  void prefer(Cell cell);

 private:
  struct Sat;

  bool solve_clauses(std::span<const Cell> all, std::span<const Cell> any);

  Rules& rules_;
  const Layout& layout_;
  const Crew& crew_;
  std::unique_ptr<Sat> sat_;
  std::size_t known_refusals_ = 0;
  std::vector<Value> row_;
};

}  // namespace tway::verifier
