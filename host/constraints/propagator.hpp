// Unit propagation over forbidden tuples. A tuple with all but one literal held excludes that one,
// and a column with one value left holds it. Each tuple watches two literals that are not held.
//
// It never rejects a partial row that can be completed, but can miss that one cannot.
#pragma once

#include <cstdint>
#include <vector>

#include "constraints/layout.hpp"

namespace tway {

class Propagator {
 public:
  explicit Propagator(const Layout& layout);

  /// Takes back all choices, and adds a tuple for good. False if that leaves no row.
  bool forbid(Tuple tuple);

  /// Each makes a choice and all that follows from it; or changes nothing and returns false.
  bool hold(Literal literal);
  bool exclude(Literal literal);

  [[nodiscard]] bool is_held(Literal literal) const { return state_[literal] == State::kHeld; }
  [[nodiscard]] bool is_excluded(Literal literal) const {
    return state_[literal] == State::kExcluded;
  }
  /// The literal that a column holds, or `kFree`.
  [[nodiscard]] Literal held_in(int column) const { return held_[column]; }

  /// The literals decided so far, in order. Its size marks a point to go back to.
  [[nodiscard]] const std::vector<Literal>& trail() const { return trail_; }
  void undo_to(std::size_t mark);
  void reset() { undo_to(settled_); }

 private:
  enum class State : std::uint8_t { kOpen, kHeld, kExcluded };
  struct Watch {
    Literal blocker;  ///< another literal of the tuple; once it is excluded, the tuple is harmless
    int tuple;        ///< -1 for a pair
  };

  bool decide(Literal literal, State state);
  bool enqueue(Literal literal, State state);
  bool follow_held(Literal literal);
  bool follow_excluded(Literal literal);

  const Layout& layout_;
  std::vector<State> state_;
  std::vector<Literal> held_;
  std::vector<int> left_;
  std::vector<Literal> trail_;
  std::size_t settled_ = 0;
  std::vector<Tuple> tuples_;  ///< the watched literals first
  std::vector<std::vector<Watch>> watches_;
};

}  // namespace tway
