// Names the rules behind a contradiction.
#include <fmt/format.h>

#include <map>

#include "constraints/solver.hpp"

namespace tway {
namespace {

// Sparing rules costs one call to the solver for each, and nobody reads a longer list.
constexpr std::size_t kMaxToMinimise = 200;
constexpr std::size_t kMaxNamed = 20;

}  // namespace

std::string conflicting_rules(const Layout& layout, const std::vector<Rule>& rules,
                              std::vector<Literal> row, const std::function<void()>& poll) {
  Solver solver(layout, poll);
  std::map<int, const Rule*> rule_of;
  std::vector<int> suspects;
  for (const Rule& rule : rules) {
    if (rule.number == 0) {
      solver.add(rule);
    } else {
      rule_of[suspects.emplace_back(solver.add_switched(rule))] = &rule;
    }
  }
  const auto narrow_to = [&](std::vector<int> switches) {
    std::vector<Literal> scratch = row;
    if (solver.solve(scratch.data(), nullptr, switches)) return false;
    std::erase_if(switches, [&](int on) { return !solver.failed_switch(on); });
    suspects = std::move(switches);
    return true;
  };
  if (!narrow_to(suspects)) return "";
  for (std::size_t needed = 0; needed < suspects.size() && suspects.size() <= kMaxToMinimise;) {
    std::vector<int> others = suspects;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(needed));
    if (!narrow_to(others)) ++needed;
  }

  std::string names;
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    if (i == kMaxNamed) return fmt::format("{} and {} more", names, suspects.size() - i);
    names += i == 0 ? "" : i + 1 == suspects.size() ? " and " : ", ";
    names += rule_of[suspects[i]]->name();
  }
  return names;
}

}  // namespace tway
