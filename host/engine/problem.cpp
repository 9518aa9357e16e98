#include "engine/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

#include "engine/implied_columns.hpp"

namespace tway {
namespace {

/// Large columns first, since they decide the size and make planes shrink fastest; among equals,
/// those in most rules, whose values are the rarest. Before them all go columns
/// that every tuple of some term includes: added last, such a column would find none of the
/// term's tuples prepared for.
std::vector<Column> growth_order(const Model& model) {
  std::vector<int> urgency(model.column_count());
  for (const Term& term : goal_of(model)) {
    for (const Factor& factor : term.factors) {
      const bool always = term.factors.size() > 1 && std::ssize(factor.columns) == factor.strength;
      for (const Column column : factor.columns) {
        urgency[column] = std::max(urgency[column], always ? 2 : 1);
      }
    }
  }
  std::vector<int> rules(model.column_count());
  for (const RuleList list(model); const Rule& rule : list.all()) {
    for (const Column column : rule.columns) ++rules[column];
  }
  const auto key = [&](Column column) {
    const bool hidden = column >= std::ssize(model.parameters);
    return std::tuple(urgency[column], urgency[column] == 2 && hidden, model.value_count(column),
                      rules[column]);
  };
  std::vector<Column> order(model.column_count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), key);
  return order;
}

/// Fitted to the scan on AVX2: the pairs, the packing above them, and the listing of items.
kernels::Cost cell_cost(const Term& term, int strength) {
  double sets = 1;
  double columns = 0;
  for (const Factor& factor : term.factors) {
    sets *= choices(static_cast<double>(factor.columns.size()), factor.strength);
    columns += static_cast<double>(factor.columns.size());
  }
  const double through_cell = sets * strength / columns;
  const double pair_nodes =
      strength < 3 ? 0 : through_cell * choices(strength - 1, 2) / choices(columns - 1, 2);
  const double packed_items = strength < 3 ? columns : pair_nodes * 3 * columns / strength;
  const double cost = 100 + 4 * columns + 0.1 * through_cell + 50 * pair_nodes + 4 * packed_items;
  return static_cast<kernels::Cost>(std::min(cost, 1e15));
}

void add_term(Term term, const Layout& layout, const Constraints& constraints, GoalTables& tables) {
  std::vector<Literal> unwanted;
  for (const Cell cell : term.unwanted) unwanted.push_back(layout.literal_of(cell));
  std::ranges::sort(unwanted);
  std::ranges::stable_sort(term.factors, {}, [](const Factor& f) { return f.columns.size(); });

  kernels::TermSpan span{.begin = static_cast<int>(tables.factors.size()),
                         .end = 0,
                         .strength = 0,
                         .overlaps = false,
                         .cell_cost = 0};
  for (Factor& factor : term.factors) {
    for (Column& column : factor.columns) column = layout.position_of(column);
    std::ranges::sort(factor.columns);
    const auto begin = static_cast<int>(tables.members.size());
    for (const int column : factor.columns) {
      tables.members.push_back(
          {.column = column, .wanted = static_cast<int>(tables.wanted.size())});
      for (Literal literal = layout.first(column); literal < layout.end(column); ++literal) {
        const bool wanted =
            !constraints.is_dead(literal) && !std::ranges::binary_search(unwanted, literal);
        tables.wanted.push_back(wanted ? 1 : 0);
      }
    }
    tables.factors.push_back(
        {.begin = begin, .end = static_cast<int>(tables.members.size()), .picks = factor.strength});
    span.strength += factor.strength;
  }
  span.end = static_cast<int>(tables.factors.size());
  span.cell_cost = cell_cost(term, span.strength);
  tables.terms.push_back(span);
  tables.width = std::max(tables.width, span.strength);
}

void index_uses(int columns, GoalTables& tables) {
  std::vector<std::vector<kernels::Use>> uses(columns);
  for (int term = 0; term < std::ssize(tables.terms); ++term) {
    for (int factor = tables.terms[term].begin; factor < tables.terms[term].end; ++factor) {
      for (int member = tables.factors[factor].begin; member < tables.factors[factor].end;
           ++member) {
        uses[tables.members[member].column].push_back(
            {.term = term, .factor = factor, .member = member});
      }
    }
  }
  tables.uses_begin = {0};
  for (const auto& of_column : uses) {
    std::set<int> strengths;
    for (const kernels::Use& use : of_column) {
      kernels::TermSpan& term = tables.terms[use.term];
      term.overlaps |= !strengths.insert(term.strength).second;
    }
    tables.uses.insert(tables.uses.end(), of_column.begin(), of_column.end());
    tables.uses_begin.push_back(static_cast<int>(tables.uses.size()));
  }
}

}  // namespace

double choices(double from, int picks) {
  double ways = 1;
  for (int i = 0; i < picks; ++i) ways = ways * (from - i) / (i + 1);
  return ways;
}

Problem::Problem(const Model& source, const std::function<void()>& poll,
                 std::int64_t closure_budget, GoalForm form)
    : model(source),
      layout(source, growth_order(source)),
      constraints(source, layout, poll, closure_budget) {
  for (Term& term : goal_of(model)) {
    if (form == GoalForm::kReduced) drop_implied_columns(term, layout, constraints);
    add_term(std::move(term), layout, constraints, tables);
  }
  index_uses(layout.columns(), tables);
  for (std::size_t index = 0; index < model.required.size(); ++index) {
    const std::vector<Literal> row = layout.to_literals(model.required[index]);
    if (!constraints.admits(row.data())) {
      throw Error(Error::Kind::kBadInput, fmt::format("row {} of those to include cannot meet {}",
                                                      index + 1, constraints.blame(row.data())));
    }
    required.insert(required.end(), row.begin(), row.end());
  }
}

kernels::Goal Problem::goal() const {
  return {.columns = layout.view(),
          .terms = tables.terms.data(),
          .factors = tables.factors.data(),
          .members = tables.members.data(),
          .wanted = tables.wanted.data(),
          .uses_begin = tables.uses_begin.data(),
          .uses = tables.uses.data(),
          .width = tables.width,
          .padding = layout.literals()};
}

std::span<const kernels::Use> Problem::uses(int column) const {
  return {tables.uses.begin() + tables.uses_begin[column],
          tables.uses.begin() + tables.uses_begin[column + 1]};
}

int Problem::wanted_count(int member) const {
  const auto flags = tables.wanted.begin() + tables.members[member].wanted;
  return static_cast<int>(std::count(flags, flags + layout.size(tables.members[member].column), 1));
}

std::vector<Literal> Problem::wanted_literals(int member) const {
  const int column = tables.members[member].column;
  std::vector<Literal> literals;
  for (Literal literal = layout.first(column); literal < layout.end(column); ++literal) {
    if (goal().wants(member, literal)) literals.push_back(literal);
  }
  return literals;
}

std::vector<int> Problem::members_by_size(int factor) const {
  std::vector<std::pair<int, int>> ranked;
  for (int member = tables.factors[factor].begin; member < tables.factors[factor].end; ++member)
    ranked.emplace_back(-wanted_count(member), member);
  std::ranges::sort(ranked);
  const auto members = std::views::values(ranked);
  return {members.begin(), members.end()};
}

kernels::Cost Problem::dearest_cell() const {
  kernels::Cost dearest = 0;
  for (int column = 0; column < layout.columns(); ++column) {
    kernels::Cost cost = 0;
    for (const kernels::Use& use : uses(column)) cost += tables.terms[use.term].cell_cost;
    dearest = std::max(dearest, cost);
  }
  return dearest;
}

std::span<const Literal> Problem::unpadded(const Literal* tuple) const {
  return {tuple, std::find(tuple, tuple + tables.width, layout.literals())};
}

void Problem::add_jobs(Literal anchor, std::vector<kernels::ScanJob>& jobs) const {
  for (const kernels::Use& use : uses(layout.column_of(anchor))) {
    if (!goal().wants(use.member, anchor)) continue;
    jobs.push_back({.term = use.term,
                    .factor = use.factor,
                    .anchor = anchor,
                    .tag = 0,
                    .row = nullptr,
                    .other = nullptr});
  }
}

}  // namespace tway
