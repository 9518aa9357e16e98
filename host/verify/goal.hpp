// The goal, laid out for the walk. A term's tuples are spelt one literal to a slot: factor by
// factor, and within a factor in rising order, so that each tuple has exactly one spelling.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tway/model.hpp"
#include "verify/layout.hpp"
#include "verify/literals.hpp"

namespace tway::verifier {

/// Past these a goal is refused. So many tuples would take days on one core.
inline constexpr std::uint64_t kMaxTuples = 1'000'000'000'000'000;
inline constexpr std::size_t kMaxTupleSize = 1'000;

struct GoalTerm {
  struct Factor {
    Literals wanted;
    int strength = 0;
  };

  /// A place is an index into `columns`.
  struct Slot {
    std::size_t factor = 0;
    bool ends_factor = false;
    std::size_t begin = 0;  ///< the places that leave room for the other slots
    std::size_t end = 0;
    /// By place less `begin`: the ways to fill this slot, there or later, and the slots after it.
    std::vector<std::uint64_t> ways;
  };

  std::vector<Column> columns;  ///< those with a wanted value, factor by factor
  std::size_t free_from = 0;    ///< the place from which all columns are free
  std::vector<Factor> factors;
  std::vector<Slot> slots;
  Literals wanted;

  /// The first place for the slot after `slot`, once that has taken `place`.
  [[nodiscard]] std::size_t place_after(std::size_t slot, std::size_t place) const {
    return slots[slot].ends_factor ? slots[slot + 1].begin : place + 1;
  }

  /// Whether these literals, of distinct columns and in any order, are part of one of its tuples.
  [[nodiscard]] bool admits(std::span<const Literal> literals) const;

  /// Erases the candidates that would complete an admitted prefix which is one literal short.
  void erase_completions(std::span<const Literal> prefix, Literals& candidates) const;
};

/// The terms that ask for anything, with the `dead` literals unwanted. Throws `Error` if they are
/// too large.
std::vector<GoalTerm> lay_out_goal(const Model& model, const Layout& layout, const Literals& dead);

}  // namespace tway::verifier
