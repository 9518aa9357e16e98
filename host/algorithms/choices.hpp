// Random choices that several algorithms make.
#pragma once

#include <algorithm>
#include <ranges>

#include "algorithms/core.hpp"
#include "engine/build.hpp"

namespace tway {

[[noreturn]] inline void refuse_dead_end() {
  throw Error(Error::Kind::kBadInput,
              "the handler called a partial row valid, and then refused every way to complete it");
}

/// From 0 up to 1.
inline double random_fraction(kernels::Random& random) {
  return static_cast<double>(random.next() >> 11) * 0x1p-53;
}

/// Gives each unfixed cell, in this order, a random one of the values that `accepts(column)`.
template <class Order, class Accepts>
void fill_in_order(Run::Core& core, std::span<Value> row, const Order& order,
                   const Accepts& accepts) {
  constexpr int kDraws = 4;
  for (const Column column : order) {
    if (row[column] != kUnset) continue;
    const int size = core.sizes[column];
    // After a few draws it goes round the values, so that it ends.
    int tries = 0;
    do {
      if (tries == kDraws + size) refuse_dead_end();
      row[column] = tries++ < kDraws ? core.random.below(size) : (row[column] + 1) % size;
    } while (!accepts(column));
  }
}

/// Whether a row that was valid, and with `clean` had no penalty, still is so after a cell is set.
inline bool admits(Handler& handler, Row row, Column column, bool clean) {
  return handler.stays_valid(row, column) && (!clean || handler.penalty_at(row, column) == 0);
}

inline void fill_from_the_left(Run::Core& core, std::span<Value> row, Handler& handler,
                               bool clean = false) {
  fill_in_order(core, row, std::views::iota(0, core.columns()),
                [&](Column column) { return admits(handler, row, column, clean); });
}

/// Takes the tuples that the handler calls invalid off the goal.
inline void strike_invalid(Run& run, Handler& handler) {
  run.strike_if([&](Row tuple) { return !handler.is_valid(tuple); });
}

/// The lowest score among those offered, with ties broken at random.
template <class Choice>
class Lowest {
 public:
  explicit Lowest(kernels::Random& random) : random_(random) {}

  [[nodiscard]] bool would_take(double score) const { return ties_ == 0 || score <= score_; }
  void offer(double score, const Choice& choice) {
    if (!would_take(score)) return;
    ties_ = ties_ != 0 && score == score_ ? ties_ + 1 : 1;
    score_ = score;
    if (ties_ == 1 || random_.below(ties_) == 0) choice_ = choice;
  }
  [[nodiscard]] const std::optional<Choice>& choice() const { return choice_; }

 private:
  kernels::Random& random_;
  std::optional<Choice> choice_;
  double score_ = 0;
  int ties_ = 0;
};

}  // namespace tway
