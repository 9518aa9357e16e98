// Writes the formats that know only clauses: CASA and DIMACS. Extra variables would become columns
// and change the tuples to cover, so a constraint is written as the tuples that break it.
#include <fmt/format.h>

#include <algorithm>

#include "constraints/rule.hpp"
#include "formats/model_draft.hpp"
#include "formats/model_formats.hpp"
#include "formats/model_writer.hpp"

namespace tway::formats {
namespace {

struct SignedCell {
  Cell cell;
  bool chosen = true;
};
using Clause = std::vector<SignedCell>;

/// False if the condition, or its negation if not `truth`, is more than a clause.
bool add_alternatives(const Condition& condition, bool truth, Clause& clause) {
  using Kind = Condition::Kind;
  if (condition.kind == Kind::kNot) return add_alternatives(condition.operands[0], !truth, clause);
  if (condition.kind == Kind::kIs) {
    clause.push_back({.cell = condition.cell, .chosen = truth});
    return true;
  }
  if (condition.kind == Kind::kIn && truth) {
    for (const Value value : condition.values)
      clause.push_back({.cell = {condition.cell.column, value}});
    return true;
  }
  return condition.kind == (truth ? Kind::kAny : Kind::kAll) &&
         std::ranges::all_of(condition.operands, [&](const Condition& operand) {
           return add_alternatives(operand, truth, clause);
         });
}

std::vector<Clause> clauses_of(const Model& model, const Layout& layout, const char* format) {
  require_only(model, format, {});
  std::vector<Clause> clauses;
  std::vector<Value> scratch(model.column_count());
  const RuleList rules(model);
  for (const Rule& rule : rules.all()) {
    if (add_alternatives(*rule.condition, true, clauses.emplace_back())) continue;
    clauses.pop_back();
    const auto tuples = breaking_tuples(rule, layout, scratch);
    if (!tuples) refuse_to_write(format, rule.name() + " in a reasonable number of clauses");
    for (const Tuple& tuple : *tuples) {
      Clause& clause = clauses.emplace_back();
      for (const Literal literal : tuple) clause.push_back({layout.cell_of(literal), false});
    }
  }
  return clauses;
}

}  // namespace

WrittenModel write_casa(const Model& model) {
  const Layout layout(model);
  const std::vector<Clause> clauses = clauses_of(model, layout, "CASA");
  WrittenModel written{.text = fmt::format("{}\n{}\n", strength_of(model), layout.columns()),
                       .constraints = fmt::format("{}\n", clauses.size())};
  bool is_named = false;
  for (Column column = 0; column < layout.columns(); ++column) {
    written.text +=
        fmt::format("{}{}", layout.size(column), column + 1 < layout.columns() ? ' ' : '\n');
    for (int number = 0; const std::string& value : model.parameters[column].values) {
      is_named |= value != std::to_string(number++);
    }
    is_named |= model.parameters[column].name != fmt::format("p{}", column + 1);
  }
  if (is_named) written.warnings.emplace_back("CASA has no names; columns and values are numbered");
  for (const Clause& clause : clauses) {
    *written.constraints += fmt::format("{}\n", clause.size());
    for (const char* gap = ""; const auto& [cell, chosen] : clause) {
      *written.constraints +=
          fmt::format("{}{} {}", gap, chosen ? '+' : '-', layout.literal_of(cell));
      gap = " ";
    }
    *written.constraints += '\n';
  }
  return written;
}

WrittenModel write_dimacs(const Model& model) {
  WrittenModel written;
  std::vector<Value> truths;
  for (const Parameter& parameter : model.parameters) {
    if (parameter.values.size() != 2) {
      refuse_to_write("DIMACS", fmt::format("{}, which has {} values and not two",
                                            excerpt(parameter.name), parameter.values.size()));
    }
    const std::string& name = parameter.name;
    if (name.empty() || trimmed(name) != name || consists_of(name, kDigits) ||
        name.find_first_of("\n\r") != std::string::npos) {
      refuse_to_write("DIMACS", fmt::format("the name {}", excerpt(name)));
    }
    const bool is_boolean = are_booleans(parameter.values);
    truths.push_back(is_boolean && ascii_lowercase(parameter.values[0]) == "true" ? 0 : 1);
    if (!is_boolean && written.warnings.empty()) {
      written.warnings.emplace_back(
          "DIMACS has no names for values; the first is false, the second true");
    }
    written.text += fmt::format("c {} {}\n", truths.size(), name);
  }
  const std::vector<Clause> clauses = clauses_of(model, Layout(model), "DIMACS");
  written.text += fmt::format("p cnf {} {}\n", truths.size(), clauses.size());
  for (const Clause& clause : clauses) {
    for (const auto& [cell, chosen] : clause) {
      const bool positive = chosen == (cell.value == truths[cell.column]);
      written.text += fmt::format("{}{} ", positive ? "" : "-", cell.column + 1);
    }
    written.text += "0\n";
  }
  return written;
}

}  // namespace tway::formats
