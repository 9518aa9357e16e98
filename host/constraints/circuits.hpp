// Integer comparisons as circuits in CaDiCaL. A number is as wide as its range needs, so the size
// grows with the digits of the values, not with the product of the columns' sizes.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "tway/condition.hpp"

namespace CaDiCaL {
class Solver;
}

namespace tway {

class Circuits {
 public:
  /// `truth` is a variable that is always true, and `variable_of` tells that a cell is chosen.
  Circuits(CaDiCaL::Solver& sat, int truth, std::function<int()> new_variable,
           std::function<int(Cell)> variable_of);

  /// A literal that is true exactly when the comparison holds.
  int comparison(const Condition& condition);

 private:
  /// Two's complement, lowest bit first. The last bit stands for all higher ones too.
  using Bits = std::vector<int>;

  int both(int a, int b);
  int either(int a, int b) { return -both(-a, -b); }
  int choose(int test, int then, int otherwise);
  int differ(int a, int b) { return choose(a, -b, b); }
  int nonzero(const Bits& number);

  Bits sum(const Bits& a, const Bits& b, int subtract, std::size_t width);
  Bits negated_if(int test, const Bits& number);
  Bits product(const Bits& a, const Bits& b);
  Bits division(const Bits& a, const Bits& b, bool remainder);
  Bits leaf(const Expression& expression);
  Bits number(const Expression& expression);

  CaDiCaL::Solver& sat_;
  int true_;
  std::function<int()> new_variable_;
  std::function<int(Cell)> variable_of_;
  int defined_ = 0;  ///< whether the comparison at hand has a value so far
};

}  // namespace tway
