#include "tway/explain.hpp"

#include <algorithm>

#include "constraints/solver.hpp"

namespace tway {

std::string why_impossible(const Model& model, const std::vector<Cell>& cells) {
  const Model plain = lowered(model);
  const Layout layout(plain);
  std::vector<Literal> row(layout.columns(), kFree);
  for (const Cell cell : cells) row[cell.column] = layout.literal_of(cell);
  return conflicting_rules(layout, RuleList(plain).all(), std::move(row), {});
}

std::optional<std::vector<RedundantConstraint>> redundant_constraints(const Model& model) {
  const std::size_t count = model.constraints.size();
  if (count > kMostConstraintsToCompare) return std::nullopt;
  const Model plain = lowered(model);
  const Layout layout(plain);
  const RuleList rules(plain);
  Solver solver(layout, {});
  std::vector<int> kept;
  for (const Rule& rule : rules.all()) {
    if (kept.size() < count) {
      kept.push_back(solver.add_switched(rule));
    } else {
      solver.add(rule);
    }
  }
  std::vector<RedundantConstraint> redundant;
  for (std::size_t index = count; index-- > 0;) {
    const Rule& rule = rules.all()[index];
    const Condition broken = !*rule.condition;
    std::vector<int> switches = kept;
    switches[index] = solver.add_switched({.condition = &broken, .columns = rule.columns});
    std::vector<Literal> row(layout.columns(), kFree);
    if (solver.solve(row.data(), nullptr, switches)) continue;
    kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(index));
    redundant.push_back({.index = index, .name = rule.name()});
  }
  std::ranges::reverse(redundant);
  return redundant;
}

}  // namespace tway
