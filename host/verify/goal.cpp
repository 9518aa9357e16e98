#include "verify/goal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace tway::verifier {
namespace {

// sum + count * each
std::uint64_t add_tuples(std::uint64_t sum, std::uint64_t count, std::uint64_t each) {
  if (each > (kMaxTuples - sum) / count) {
    throw Error(Error::Kind::kTooLarge,
                fmt::format("the goal has more than {:.0e} tuples, which is too many to check",
                            static_cast<double>(kMaxTuples)));
  }
  return sum + count * each;
}

std::ptrdiff_t members(const Literals& set, std::span<const Literal> literals) {
  return std::ranges::count_if(literals, [&](Literal literal) { return set.contains(literal); });
}

// Returns false if too few of the factor's columns have a wanted value.
bool add_factor(Factor factor, const Layout& layout, const Literals& unwanted, GoalTerm& term) {
  std::ranges::sort(factor.columns, {}, [&](Column column) { return layout.range(column).begin; });
  const std::size_t begin = term.columns.size();
  Literals wanted;
  for (const Column column : factor.columns) {
    const Range range = layout.range(column);
    bool has_wanted = false;
    for (Literal literal = range.begin; literal < range.end; ++literal) {
      if (unwanted.contains(literal)) continue;
      wanted.insert(literal);
      has_wanted = true;
    }
    if (has_wanted) term.columns.push_back(column);
  }

  const auto strength = static_cast<std::size_t>(factor.strength);
  if (term.columns.size() - begin < strength) return false;
  for (std::size_t earlier = 0; earlier < strength; ++earlier) {
    const std::size_t later = strength - 1 - earlier;
    term.slots.push_back({.factor = term.factors.size(),
                          .ends_factor = later == 0,
                          .begin = begin + earlier,
                          .end = term.columns.size() - later,
                          .ways = {}});
  }
  term.wanted.insert(wanted);
  term.factors.push_back({.wanted = std::move(wanted), .strength = factor.strength});
  return true;
}

void count_ways(const Layout& layout, GoalTerm& term) {
  for (std::size_t at = term.slots.size(); at-- > 0;) {
    GoalTerm::Slot& slot = term.slots[at];
    slot.ways.resize(slot.end - slot.begin);
    std::uint64_t ways = 0;
    for (std::size_t place = slot.end; place-- > slot.begin;) {
      std::uint64_t endings = 1;
      if (at + 1 < term.slots.size()) {
        const GoalTerm::Slot& next = term.slots[at + 1];
        endings = next.ways[term.place_after(at, place) - next.begin];
      }
      ways = add_tuples(ways, term.wanted.count(layout.range(term.columns[place])), endings);
      slot.ways[place - slot.begin] = ways;
    }
  }
}

std::optional<GoalTerm> lay_out(const Term& term, const Layout& layout, Literals unwanted) {
  for (const Cell cell : term.unwanted) unwanted.insert(layout.literal(cell));
  GoalTerm laid_out;
  for (const Factor& factor : term.factors) {
    if (!add_factor(factor, layout, unwanted, laid_out)) return std::nullopt;
  }
  if (laid_out.slots.size() > kMaxTupleSize) {
    throw Error(Error::Kind::kTooLarge,
                fmt::format("the goal has tuples of {} columns; at most {} can be checked",
                            laid_out.slots.size(), kMaxTupleSize));
  }
  count_ways(layout, laid_out);
  for (std::size_t place = 0; place < laid_out.columns.size(); ++place) {
    if (!layout.is_free(laid_out.columns[place])) laid_out.free_from = place + 1;
  }
  return laid_out;
}

}  // namespace

bool GoalTerm::admits(std::span<const Literal> literals) const {
  return members(wanted, literals) == std::ssize(literals) &&
         std::ranges::all_of(factors, [&](const Factor& factor) {
           return members(factor.wanted, literals) <= factor.strength;
         });
}

void GoalTerm::erase_completions(std::span<const Literal> prefix, Literals& candidates) const {
  for (const Factor& factor : factors) {
    if (members(factor.wanted, prefix) < factor.strength) candidates.erase(factor.wanted);
  }
}

std::vector<GoalTerm> lay_out_goal(const Model& model, const Layout& layout, const Literals& dead) {
  std::vector<GoalTerm> goal;
  std::uint64_t tuples = 0;
  for (const Term& term : goal_of(model)) {
    std::optional<GoalTerm> laid_out = lay_out(term, layout, dead);
    if (!laid_out) continue;
    tuples = add_tuples(tuples, 1, laid_out->slots.front().ways.front());
    goal.push_back(std::move(*laid_out));
  }
  return goal;
}

}  // namespace tway::verifier
