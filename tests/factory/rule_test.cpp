// Holds factories to a brute-force reading of the rule for required sets, which shares nothing with
// the library: it lists every case and every offer.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <map>
#include <set>
#include <stdexcept>

#include "kernels/base.hpp"
#include "tway/factory.hpp"

namespace {

/// From the number of a leaf in the whole tree to its level.
using Levels = std::map<int, int>;
using LeafSet = unsigned;
/// Sets of leaves, each with its cost.
using Offers = std::set<std::pair<LeafSet, int>>;

struct Tree {
  char kind = 'V';  ///< V, K, S or I
  int levels = 1;
  std::vector<Tree> children{};
  int cap = 99;
  bool zero_cost = false;
  std::vector<Levels> filtered{};  ///< tuples that its filter rejects
  std::vector<Levels> throwing{};  ///< tuples at which it throws
  bool auto_filter = false;
  int first = 0;  ///< its leaves are numbered from this to `end`
  int end = 0;
};

Tree v(int levels = 2) { return {.levels = levels}; }
Tree k() { return {.kind = 'K'}; }
Tree s(std::vector<Tree> children) { return {.kind = 'S', .children = std::move(children)}; }
Tree i(std::vector<Tree> children) { return {.kind = 'I', .children = std::move(children)}; }
Tree z(Tree tree) {
  tree.zero_cost = true;
  return tree;
}
Tree cap(Tree tree, int strength) {
  tree.cap = strength;
  return tree;
}

int number_leaves(Tree& tree, int first = 0) {
  tree.first = first;
  tree.end = first + (tree.children.empty() ? 1 : 0);
  for (Tree& child : tree.children) tree.end = number_leaves(child, tree.end);
  return tree.end;
}

bool holds_any(const Levels& levels, const std::vector<Levels>& tuples) {
  return std::ranges::any_of(
      tuples, [&](const Levels& tuple) { return std::ranges::includes(levels, tuple); });
}

tway::Factory<Levels> unmodified_factory(const Tree& tree,
                                         const std::vector<tway::Factory<Levels>>& children) {
  if (tree.kind == 'K') return tway::just(Levels{{tree.first, 0}});
  if (tree.kind == 'I') return tway::one_of(children);
  if (tree.kind == 'S') {
    const auto unite = [throwing = tree.throwing](const std::vector<Levels>& parts) {
      Levels all;
      for (const Levels& part : parts) all.insert(part.begin(), part.end());
      if (holds_any(all, throwing)) throw std::domain_error("unwanted");
      return all;
    };
    return tway::combine(unite, children);
  }
  std::vector<Levels> levels;
  for (int level = 0; level < tree.levels; ++level) levels.push_back({{tree.first, level}});
  return tway::values_in(levels);
}

tway::Factory<Levels> factory_of(const Tree& tree) {
  std::vector<tway::Factory<Levels>> children;
  for (const Tree& child : tree.children) children.push_back(factory_of(child));
  auto factory = unmodified_factory(tree, children).capped(tree.cap);
  if (tree.zero_cost) factory = factory.zero_cost();
  if (tree.auto_filter) factory = factory.auto_filter();
  if (tree.filtered.empty()) return factory;
  return factory.filter([first = tree.first, tuples = tree.filtered](const tway::Assignment& seen) {
    Levels levels;
    for (const auto& level : seen) levels[first + level.leaf] = level.index;
    return !holds_any(levels, tuples);
  });
}

std::set<Levels> accepted_cases(const Tree& tree) {
  std::set<Levels> all;
  if (tree.kind == 'S') all.emplace();
  for (int level = 0; tree.children.empty() && level < tree.levels; ++level)
    all.insert(Levels{{tree.first, level}});
  for (const Tree& child : tree.children) {
    std::set<Levels> more = accepted_cases(child);
    if (tree.kind == 'I') {
      all.merge(more);
      continue;
    }
    for (const Levels& left : std::exchange(all, {})) {
      for (Levels both : more) {
        both.insert(left.begin(), left.end());
        all.insert(both);
      }
    }
  }
  std::erase_if(all, [&](const Levels& one) {
    return holds_any(one, tree.filtered) || holds_any(one, tree.throwing);
  });
  return all;
}

std::set<LeafSet> maximal_sets(const Offers& offers) {
  std::set<LeafSet> sets;
  for (const auto& offer : offers) {
    const auto is_larger = [&](const auto& other) {
      return other.first != offer.first && (offer.first & ~other.first) == 0;
    };
    if (std::ranges::none_of(offers, is_larger)) sets.insert(offer.first);
  }
  return sets;
}

Offers offers_of(const Tree& tree, int strength) {
  strength = std::min(strength, tree.cap);
  if (strength == 0) return {};
  if (tree.children.empty()) return {{1U << tree.first, 1}};
  Offers offers;
  for (const Tree& child : tree.children) {
    if (tree.kind == 'S' && child.zero_cost) continue;
    const Offers earlier = tree.kind == 'S' ? offers : Offers();
    for (const auto& [set, cost] : offers_of(child, strength)) {
      offers.emplace(set, cost);
      for (const auto& [other, more] : earlier) {
        if (cost + more <= strength) offers.emplace(set | other, cost + more);
      }
    }
  }
  for (const Tree& child : tree.children) {
    if (tree.kind != 'S' || !child.zero_cost) continue;
    const std::set<LeafSet> free = maximal_sets(offers_of(child, strength));
    if (free.empty()) continue;
    if (offers.empty()) offers.emplace(0, 1);
    for (const auto& [set, cost] : std::exchange(offers, {})) {
      for (const LeafSet added : free) offers.emplace(set | added, cost);
    }
  }
  return offers;
}

/// The levels of each case that has all of these leaves, as digits.
std::set<std::uint64_t> tuples_in(const std::set<Levels>& all, LeafSet leaves) {
  std::set<std::uint64_t> tuples;
  for (const Levels& one : all) {
    LeafSet found = 0;
    std::uint64_t tuple = 0;
    for (const auto& [leaf, level] : one) {
      if ((leaves >> leaf & 1U) == 0) continue;
      found |= 1U << leaf;
      tuple = tuple * 4 + level;
    }
    if (found == leaves) tuples.insert(tuple);
  }
  return tuples;
}

/// Returns the number of cases.
std::size_t check_against_rule(Tree tree, int strength, int effort = 3) {
  number_leaves(tree);
  const auto all = tway::cases(factory_of(tree), strength, {.effort = effort});
  const std::set<Levels> made(all.begin(), all.end());
  const std::set<Levels> accepted = accepted_cases(tree);
  REQUIRE(made.size() == all.size());
  REQUIRE(std::ranges::includes(accepted, made));
  std::vector<LeafSet> uncovered;
  for (const auto& [leaves, cost] : offers_of(tree, strength)) {
    if (tuples_in(made, leaves) != tuples_in(accepted, leaves)) uncovered.push_back(leaves);
  }
  CAPTURE(uncovered);
  REQUIRE(uncovered.empty());
  return made.size();
}

class TreeMaker {
 public:
  explicit TreeMaker(int seed) : random_(seed) {}

  Tree make(bool with_rejections) {
    Tree tree = shape(3 + random_.below(6));
    number_leaves(tree);
    if (with_rejections) add_rejections(tree, false);
    return tree;
  }

 private:
  bool one_in(int odds) { return random_.below(odds) == 0; }

  Tree shape(int leaves) {
    Tree tree = one_in(5) ? k() : v(1 + random_.below(3));
    if (leaves > 1 || one_in(8)) {
      tree = one_in(3) ? i({}) : s({});
      for (int left = leaves; left > 0;) {
        const int share = 1 + random_.below(std::min(left, 1 + leaves / 2));
        tree.children.push_back(shape(share));
        left -= share;
      }
    }
    if (one_in(6)) tree.cap = random_.below(7) / 3 + random_.below(2);
    tree.zero_cost = one_in(7);
    return tree;
  }

  static void list_variables(const Tree& tree, std::vector<const Tree*>& variables) {
    if (tree.kind == 'V') variables.push_back(&tree);
    for (const Tree& child : tree.children) list_variables(child, variables);
  }

  std::vector<Levels> tuples_below(const Tree& tree) {
    std::vector<const Tree*> variables;
    list_variables(tree, variables);
    std::vector<Levels> tuples(variables.size() < 2 ? 0 : 1 + random_.below(3));
    for (Levels& tuple : tuples) {
      for (int size = 2 + random_.below(3); size > 0; --size) {
        const Tree& leaf = *variables[random_.below(static_cast<int>(variables.size()))];
        tuple[leaf.first] = random_.below(leaf.levels);
      }
    }
    return tuples;
  }

  void add_rejections(Tree& tree, bool guarded) {
    tree.auto_filter = one_in(2);
    guarded |= tree.auto_filter;
    if (one_in(3)) tree.filtered = tuples_below(tree);
    if (guarded && tree.kind == 'S' && one_in(2)) tree.throwing = tuples_below(tree);
    for (Tree& child : tree.children) add_rejections(child, guarded);
  }

  tway::kernels::Random random_;
};

}  // namespace

TEST_CASE("Small factory trees get the fewest cases that their required sets allow") {
  struct Example {
    Tree tree;
    std::map<int, std::size_t> cases;  ///< by strength
  };
  const std::vector<Example> examples{
      {s({v(), v(), v()}), {{0, 0}, {1, 2}, {2, 4}, {3, 8}, {9, 8}}},
      {i({v(3), v()}), {{1, 5}, {4, 5}}},
      {s({v(), i({k(), v(3)})}), {{2, 8}}},
      {s({v(), i({v(), s({v(), v()})})}), {{1, 4}, {2, 8}, {3, 12}}},
      {s({cap(s({v(), v(), v(), v()}), 1), v()}), {{2, 4}, {5, 4}}},
      {s({s({v(), v(), v(), v()}), v()}), {{2, 6}}},
      {s({v(), v(), z(v(3))}), {{1, 6}, {2, 12}}},
      {s({v(), v(), z(v()), z(v())}), {{1, 8}}},
      {s({v(), z(s({v(), v(), v()}))}), {{1, 4}, {2, 8}}},
      {s({s({v(), z(v())}), v(3)}), {{1, 4}, {2, 12}}},
      {s({v(), z(s({v(), z(v())}))}), {{1, 8}}},
      {i({v(3), s({v(3), v(4), v(3)})}), {{2, 15}}},
      // A short alternative of zero cost survives, and a cap of 0 only fills its part in.
      {s({v(), z(i({k(), s({v(), v()})}))}), {{2, 10}}},
      {s({v(), z(cap(v(3), 0))}), {{2, 2}}},
      {s({v(), cap(v(3), 0)}), {{2, 2}}},
      {cap(s({v(), v()}), 0), {{2, 0}}},
      // Zero cost does nothing on the root or under an interleaving.
      {z(s({v(), v(), v()})), {{1, 2}}},
      {s({v(), i({z(v(3))})}), {{1, 3}}},
      {s({z(v()), z(v(3))}), {{1, 6}}}};
  for (int index = 0; const auto& [tree, counts] : examples) {
    for (const auto& [strength, count] : counts) {
      CAPTURE(index, strength);
      CHECK(check_against_rule(tree, strength) == count);
    }
    ++index;
  }
}

TEST_CASE("A singleton is still required when a filter rules out the alternative beside it") {
  Tree tree = s({cap(s({k(), i({v(1), cap(v(), 0)})}), 1), z(v(3))});
  tree.filtered = {Levels{{1, 0}}};
  CHECK(check_against_rule(tree, 1) == 3);
}

TEST_CASE("Random factory trees cover their required sets, with and without filters") {
  constexpr int kSeeds = 600;
  std::size_t cases = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    CAPTURE(seed);
    cases += check_against_rule(TreeMaker(seed).make(seed % 4 != 0), 1 + seed % 3, seed % 2);
  }
  CHECK(cases > 3 * kSeeds);
}
