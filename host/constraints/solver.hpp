// Rules in CaDiCaL. Conditions are encoded whole. A predicate is asked about each row that the
// solver finds, and its refusals become clauses.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "constraints/rule.hpp"

namespace tway {

class Solver {
 public:
  /// `poll` is called during long searches; what it throws ends them.
  Solver(const Layout& layout, std::function<void()> poll);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  /// The rule must outlive the solver.
  void add(const Rule& rule);
  /// Adds a rule that counts only when `solve` is given the switch that this returns.
  int add_switched(const Rule& rule);

  /// Fills the free cells of the columns that the rules mention, close to `preferred` (which may be
  /// null, or have free cells). False, with the row unchanged, if they cannot be filled.
  bool solve(Literal* row, const Literal* preferred, std::span<const int> switches = {});
  /// The same, but gives no answer once predicates have refused a few rows.
  std::optional<bool> try_to_solve(Literal* row, const Literal* preferred);

  /// After a failure: some of the row's literals, and of the switches, that are enough to cause it.
  [[nodiscard]] Tuple failed_literals(const Literal* row) const;
  [[nodiscard]] bool failed_switch(int number) const;

 private:
  class Encoding;
  std::unique_ptr<Encoding> encoding_;
};

/// Rules that together leave no way to complete `row`, and of which none can be spared, in words:
/// "the constraint at m.cnf:3 and the constraint at m.cnf:9". Empty if the row can be completed.
std::string conflicting_rules(const Layout& layout, const std::vector<Rule>& rules,
                              std::vector<Literal> row, const std::function<void()>& poll);

}  // namespace tway
