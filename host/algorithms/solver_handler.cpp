// The handler that asks CaDiCaL, and derives no forbidden tuple.
//
// Columns that rules connect have a solver of their own. It is spared a question when its last
// solution, with the row's cells written over it, still meets the rules.
#include <map>
#include <utility>

#include "algorithms/built_in.hpp"
#include "algorithms/core.hpp"

namespace tway {
namespace {

class SolverHandler final : public Handler {
 public:
  void pre(Run& run) override {
    core_ = &run.core();
    const Layout& layout = core_->problem.layout;
    const std::vector<int> numbers = connected_columns(layout, rules_.emplace(core_->model));
    group_of_.resize(core_->columns());
    rules_of_.resize(core_->columns());
    for (const Rule& rule : rules_->all()) {
      const int number = rule.columns.empty() ? -1 : numbers[layout.position_of(rule.columns[0])];
      Group& group = groups_.try_emplace(number, layout, [&run] { run.poll(); }).first->second;
      group.solver.add(rule);
      for (const Column column : rule.columns) {
        if (std::exchange(group_of_[column], &group) == nullptr) group.columns.push_back(column);
        rules_of_[column].push_back(&rule);
      }
    }
    solution_.assign(core_->columns(), 0);
    asked_.assign(core_->columns(), kFree);
    const std::vector<Value> empty(core_->columns(), kUnset);
    for (auto& [number, group] : groups_) {
      if (solve(group, empty)) continue;
      throw Error(Error::Kind::kNoValidRow,
                  "no row is valid: none can meet " +
                      conflicting_rules(layout, rules_->all(), layout.to_literals(empty), {}));
    }
  }

  bool is_valid(Row row) override {
    return std::ranges::all_of(groups_, [&](auto& entry) { return admits(entry.second, row); });
  }

  bool stays_valid(Row row, Column column) override {
    return group_of_[column] == nullptr || admits(*group_of_[column], row);
  }

  std::uint64_t penalty_at(Row /*row*/, Column /*column*/) override { return 0; }

 private:
  struct Group {
    Group(const Layout& layout, std::function<void()> poll) : solver(layout, std::move(poll)) {}
    Solver solver;
    std::vector<Column> columns;
  };

  bool admits(Group& group, Row row) {
    replaced_.clear();
    for (const Column column : group.columns) {
      if (row[column] != kUnset && row[column] != solution_[column])
        replaced_.push_back(
            {.column = column, .value = std::exchange(solution_[column], row[column])});
    }
    const auto meets_rules = [&](Cell cell) {
      return std::ranges::all_of(rules_of_[cell.column],
                                 [&](const Rule* rule) { return rule->accepts(solution_); });
    };
    if (std::ranges::all_of(replaced_, meets_rules)) return true;
    for (const Cell cell : replaced_) solution_[cell.column] = cell.value;
    return solve(group, row);
  }

  bool solve(Group& group, Row row) {
    const Layout& layout = core_->problem.layout;
    for (const Column column : group.columns) {
      asked_[layout.position_of(column)] =
          row[column] == kUnset ? kFree : core_->literal(column, row[column]);
    }
    if (!group.solver.solve(asked_.data(), nullptr)) return false;
    for (const Column column : group.columns)
      solution_[column] = core_->cell[asked_[layout.position_of(column)]].value;
    return true;
  }

  Run::Core* core_ = nullptr;
  std::optional<RuleList> rules_;
  std::map<int, Group> groups_;
  std::vector<Group*> group_of_;
  std::vector<std::vector<const Rule*>> rules_of_;
  std::vector<Value> solution_;  ///< meets every rule
  std::vector<Cell> replaced_;
  std::vector<Literal> asked_;
};

}  // namespace

std::unique_ptr<Handler> make_solver(Settings& /*settings*/) {
  return std::make_unique<SolverHandler>();
}

}  // namespace tway
