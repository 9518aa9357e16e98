#include "verify/gates.hpp"

#include <algorithm>
#include <cadical.hpp>
#include <utility>

namespace tway::verifier {
namespace {

constexpr std::size_t kIntegerBits = 64;

std::vector<int> widened(std::vector<int> bits, std::size_t width) {
  const int sign = bits.back();
  bits.resize(width, sign);
  return bits;
}

std::vector<int> inverted(std::vector<int> bits) {
  for (int& bit : bits) bit = -bit;
  return bits;
}

}  // namespace

Gates::Gates(CaDiCaL::Solver& solver) : solver_(solver), truth_(fresh()) { solver_.clause(truth_); }

int Gates::fresh() { return solver_.declare_one_more_variable(); }

int Gates::conjunction(std::vector<int> literals) {
  if (std::ranges::find(literals, -truth_) != literals.end()) return -truth_;
  std::erase(literals, truth_);
  if (literals.size() < 2) return literals.empty() ? truth_ : literals.front();
  const int all = fresh();
  for (int& literal : literals) {
    solver_.clause(-all, literal);
    literal = -literal;
  }
  literals.push_back(all);
  solver_.clause(literals);
  return all;
}

int Gates::disjunction(std::vector<int> literals) {
  return -conjunction(inverted(std::move(literals)));
}

int Gates::parity(int a, int b) {
  return disjunction({conjunction({a, -b}), conjunction({-a, b})});
}

Gates::Number Gates::selection(std::span<const std::int64_t> numbers, std::span<const int> chosen) {
  Number result{.bits = {}, .defined = truth_};
  // Stops at the first bit that is the sign of every number.
  for (bool is_sign = false; !is_sign;) {
    is_sign = true;
    std::vector<int> ones;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const std::int64_t rest = numbers[i] >> result.bits.size();
      if ((rest & 1) != 0) ones.push_back(chosen[i]);
      is_sign &= rest == 0 || rest == -1;
    }
    result.bits.push_back(disjunction(std::move(ones)));
  }
  return result;
}

// Each of these results is wide enough to be exact.
Gates::Bits Gates::plus(const Bits& a, const Bits& b, int carry) {
  const std::size_t width = std::max(a.size(), b.size()) + 1;
  const Bits left = widened(a, width);
  const Bits right = widened(b, width);
  Bits sum;
  for (std::size_t i = 0; i < width; ++i) {
    const int odd = parity(left[i], right[i]);
    sum.push_back(parity(odd, carry));
    carry = disjunction({conjunction({left[i], right[i]}), conjunction({odd, carry})});
  }
  return sum;
}

Gates::Bits Gates::minus(const Bits& a, const Bits& b) { return plus(a, inverted(b), truth_); }

// Horner's rule, from the sign bit of `b` down.
Gates::Bits Gates::times(const Bits& a, const Bits& b) {
  Bits total;
  for (std::size_t i = b.size(); i-- > 0;) {
    Bits part = a;
    for (int& bit : part) bit = conjunction({bit, b[i]});
    total.insert(total.begin(), -truth_);
    total = i + 1 == b.size() ? minus(total, part) : plus(total, part, -truth_);
    total.resize(a.size() + b.size() - i);
  }
  return total;
}

Gates::Bits Gates::magnitude(const Bits& a) {
  Bits flipped = a;
  for (int& bit : flipped) bit = parity(bit, a.back());
  return plus(flipped, {-truth_}, a.back());
}

// The only q and r with a = qb + r, |r| < |b|, and r either zero or of the sign of a.
Gates::Bits Gates::quotient_or_remainder(Expression::Kind kind, const Bits& a, const Bits& b,
                                         int b_is_nonzero) {
  Bits quotient(a.size() + 1), remainder(b.size());
  for (int& bit : quotient) bit = fresh();
  for (int& bit : remainder) bit = fresh();
  const Bits error = minus(a, plus(times(quotient, b), remainder, -truth_));
  for (const int bit : error) solver_.clause(-b_is_nonzero, -bit);
  const Bits size = magnitude(remainder);
  const int is_smaller = minus(size, magnitude(b)).back();
  solver_.clause(-b_is_nonzero, is_smaller);
  const int is_nonzero = disjunction(remainder);
  solver_.clause(-b_is_nonzero, -is_nonzero, -parity(remainder.back(), a.back()));
  return kind == Expression::Kind::kDivide ? quotient : remainder;
}

Gates::Number Gates::operation(Expression::Kind kind, const Number& left, const Number& right) {
  std::vector<int> needs{left.defined, right.defined};
  Bits bits;
  if (kind == Expression::Kind::kAdd) {
    bits = plus(left.bits, right.bits, -truth_);
  } else if (kind == Expression::Kind::kSubtract) {
    bits = minus(left.bits, right.bits);
  } else if (kind == Expression::Kind::kMultiply) {
    bits = times(left.bits, right.bits);
  } else {
    needs.push_back(disjunction(right.bits));
    bits = quotient_or_remainder(kind, left.bits, right.bits, needs.back());
  }
  for (; bits.size() > kIntegerBits; bits.pop_back()) {
    needs.push_back(-parity(bits.back(), bits[kIntegerBits - 1]));
  }
  return {.bits = std::move(bits), .defined = conjunction(std::move(needs))};
}

int Gates::comparison(const Number& left, Relation relation, const Number& right) {
  const Bits difference = minus(left.bits, right.bits);
  const int less = difference.back();
  const int unequal = disjunction(difference);
  std::vector<int> ways;
  if (related(0, relation, 1)) ways.push_back(less);
  if (related(0, relation, 0)) ways.push_back(-unequal);
  if (related(1, relation, 0)) ways.push_back(conjunction({unequal, -less}));
  return conjunction({left.defined, right.defined, disjunction(std::move(ways))});
}

}  // namespace tway::verifier
