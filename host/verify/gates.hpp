// Logic and integer arithmetic as clauses. Each call returns literals that are defined in both
// directions by its arguments, so it rules no row out.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tway/condition.hpp"

namespace CaDiCaL {
class Solver;
}

namespace tway::verifier {

class Gates {
 public:
  /// An integer in two's complement, lowest bit first, and whether it has a value at all.
  struct Number {
    std::vector<int> bits;
    int defined = 0;
  };

  explicit Gates(CaDiCaL::Solver& solver);

  int fresh();
  [[nodiscard]] int truth() const { return truth_; }
  int conjunction(std::vector<int> literals);
  int disjunction(std::vector<int> literals);
  int parity(int a, int b);

  /// `numbers[i]` where `chosen[i]` is true, which exactly one must be.
  Number selection(std::span<const std::int64_t> numbers, std::span<const int> chosen);
  Number operation(Expression::Kind kind, const Number& left, const Number& right);
  int comparison(const Number& left, Relation relation, const Number& right);

 private:
  using Bits = std::vector<int>;

  Bits plus(const Bits& a, const Bits& b, int carry);
  Bits minus(const Bits& a, const Bits& b);
  Bits times(const Bits& a, const Bits& b);
  Bits magnitude(const Bits& a);
  Bits quotient_or_remainder(Expression::Kind kind, const Bits& a, const Bits& b, int b_is_nonzero);

  CaDiCaL::Solver& solver_;
  int truth_;
};

}  // namespace tway::verifier
