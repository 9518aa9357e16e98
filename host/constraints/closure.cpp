#include "constraints/closure.hpp"

#include <algorithm>
#include <utility>

#include "constraints/rule.hpp"

namespace tway {

Closure::Signed::Signed(Tuple literals) : tuple(std::move(literals)) {
  for (const Literal literal : tuple) signature |= kernels::bit_of(literal);
}

bool Closure::Signed::within(const Signed& other) const {
  return (signature & ~other.signature) == 0 && std::ranges::includes(other.tuple, tuple);
}

Closure::Closure(const Layout& layout)
    : layout_(layout), starting_with_(layout.literals()), holding_(layout.literals()) {}

std::optional<std::vector<Tuple>> Closure::close(std::span<const Tuple> given,
                                                 std::span<const int> columns,
                                                 std::int64_t& budget) {
  tuples_.clear();
  minimal_.clear();
  budget_ = budget;
  for (const Tuple& tuple : given) {
    if (budget_ >= 0) add(Signed(tuple));
  }
  for (const int column : columns) {
    if (budget_ >= 0 && !contradictory_) resolve(column);
  }
  budget = budget_;
  if (contradictory_) return std::vector<Tuple>(1);
  if (budget < 0) return std::nullopt;
  std::vector<Tuple> closed;
  for (std::size_t i = 0; i < tuples_.size(); ++i) {
    if (minimal_[i]) closed.push_back(std::move(tuples_[i].tuple));
  }
  return closed;
}

bool Closure::implied(const Signed& tuple) {
  for (const Literal literal : tuple.tuple) {
    budget_ -= std::ssize(starting_with_[literal]);
    for (const Entry& entry : starting_with_[literal]) {
      if ((entry.signature & ~tuple.signature) == 0 && tuples_[entry.index].within(tuple))
        return true;
    }
  }
  return false;
}

void Closure::add(Signed tuple) {
  contradictory_ |= tuple.tuple.empty();
  if (contradictory_ || implied(tuple)) return;
  const Literal rarest =
      *std::ranges::min_element(tuple.tuple, {}, [&](Literal l) { return holding_[l].size(); });
  budget_ -= kStepsPerTuple + std::ssize(holding_[rarest]);
  for (const Entry& entry : holding_[rarest]) {
    if ((tuple.signature & ~entry.signature) != 0 || !tuple.within(tuples_[entry.index])) continue;
    minimal_[entry.index] = false;
  }
  const Entry entry{.signature = tuple.signature, .index = static_cast<int>(tuples_.size())};
  starting_with_[tuple.tuple.front()].push_back(entry);
  for (const Literal literal : tuple.tuple) holding_[literal].push_back(entry);
  tuples_.push_back(std::move(tuple));
  minimal_.push_back(true);
}

void Closure::resolve(int column) {
  std::vector<Literal> values;
  for (Literal literal = layout_.first(column); literal < layout_.end(column); ++literal) {
    std::erase_if(holding_[literal], [&](const Entry& entry) { return !minimal_[entry.index]; });
    std::erase_if(starting_with_[literal],
                  [&](const Entry& entry) { return !minimal_[entry.index]; });
    if (holding_[literal].empty()) return;
    values.push_back(literal);
  }
  std::ranges::stable_sort(values, {}, [&](Literal literal) { return holding_[literal].size(); });
  std::vector<Signed> rests{Signed({})};
  for (const Literal literal : values) rests = extend(rests, literal);
  for (Signed& rest : rests) {
    if (budget_ >= 0) add(std::move(rest));
  }
}

/// The least new tuples that hold one of `rests` and rule `literal` out as well.
std::vector<Closure::Signed> Closure::extend(const std::vector<Signed>& rests, Literal literal) {
  std::vector<Signed> candidates;
  Tuple both;
  for (const Signed& rest : rests) {
    const std::size_t before = candidates.size();
    for (const Entry& entry : holding_[literal]) {
      budget_ -= kStepsPerTuple;
      if (budget_ < 0) return {};
      if (!unite(layout_, rest.tuple, tuples_[entry.index].tuple, both,
                 layout_.column_of(literal))) {
        continue;
      }
      // A rest that already rules the literal out is within all its other extensions.
      const bool unchanged = both.size() == rest.tuple.size();
      if (unchanged) candidates.resize(before, rest);
      candidates.emplace_back(both);
      if (unchanged) break;
    }
  }
  std::ranges::stable_sort(candidates, {}, [](const Signed& each) { return each.tuple.size(); });
  std::vector<Signed> least;
  for (Signed& candidate : candidates) {
    budget_ -= std::ssize(least);
    if (budget_ < 0) return {};
    const auto is_within = [&](const Signed& kept) { return kept.within(candidate); };
    if (std::ranges::none_of(least, is_within) && !implied(candidate)) {
      least.push_back(std::move(candidate));
    }
  }
  return least;
}

}  // namespace tway
