// A model in the engine's terms: its layout, its constraints, and its goal as flat tables.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "constraints/constraints.hpp"

namespace tway {

/// The binomial coefficient.
double choices(double from, int picks);

/// The arrays behind `kernels::Goal`. Dead values are unwanted.
struct GoalTables {
  std::vector<kernels::TermSpan> terms;
  std::vector<kernels::FactorSpan> factors;
  std::vector<kernels::Member> members;
  std::vector<std::uint8_t> wanted;
  std::vector<int> uses_begin;
  std::vector<kernels::Use> uses;
  int width = 0;
};

/// A reduced goal has fewer tuples, and is covered by exactly the same arrays.
enum class GoalForm : std::uint8_t { kAsGiven, kReduced };

class Problem {
 public:
  /// The model must be well formed, and outlive this. Throws `Error` if no row is valid, or a
  /// required row breaks a constraint.
  explicit Problem(const Model& source, const std::function<void()>& poll = {},
                   std::int64_t closure_budget = Constraints::kClosureBudget,
                   GoalForm form = GoalForm::kAsGiven);

  [[nodiscard]] kernels::Goal goal() const;
  [[nodiscard]] std::span<const kernels::Use> uses(int column) const;
  /// How many values of a member the goal wants.
  [[nodiscard]] int wanted_count(int member) const;
  [[nodiscard]] std::vector<Literal> wanted_literals(int member) const;
  /// A factor's members, those with the most wanted values first.
  [[nodiscard]] std::vector<int> members_by_size(int factor) const;
  /// The most that it costs to scan a row's tuples through one cell.
  [[nodiscard]] kernels::Cost dearest_cell() const;
  /// A tuple of a list, without its padding.
  [[nodiscard]] std::span<const Literal> unpadded(const Literal* tuple) const;
  /// The jobs that between them scan the tuples whose last literal is `anchor`.
  void add_jobs(Literal anchor, std::vector<kernels::ScanJob>& jobs) const;

  const Model& model;
  const Layout layout;
  Constraints constraints;
  GoalTables tables;
  std::vector<Literal> required;  ///< row after row
};

}  // namespace tway
