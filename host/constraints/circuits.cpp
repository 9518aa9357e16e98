#include "constraints/circuits.hpp"

#include <algorithm>
#include <bit>
#include <cadical.hpp>
#include <utility>

namespace tway {
namespace {

constexpr std::size_t kWidest = 64;

int bit(const std::vector<int>& number, std::size_t place) {
  return number[std::min(place, number.size() - 1)];
}

}  // namespace

Circuits::Circuits(CaDiCaL::Solver& sat, int truth, std::function<int()> new_variable,
                   std::function<int(Cell)> variable_of)
    : sat_(sat),
      true_(truth),
      new_variable_(std::move(new_variable)),
      variable_of_(std::move(variable_of)) {}

int Circuits::both(int a, int b) {
  if (a == -true_ || b == -true_ || a == -b) return -true_;
  if (a == true_ || a == b) return b;
  if (b == true_) return a;
  const int out = new_variable_();
  sat_.clause(-out, a);
  sat_.clause(-out, b);
  sat_.clause(out, -a, -b);
  return out;
}

int Circuits::choose(int test, int then, int otherwise) {
  if (test == true_ || then == otherwise) return then;
  if (test == -true_) return otherwise;
  if (then == true_ || then == -true_ || otherwise == true_ || otherwise == -true_) {
    const int first = both(test, then);
    return either(first, both(-test, otherwise));
  }
  const int out = new_variable_();
  for (const int sign : {1, -1}) {
    sat_.clause(-test, -sign * then, sign * out);
    sat_.clause(test, -sign * otherwise, sign * out);
  }
  return out;
}

int Circuits::nonzero(const Bits& number) {
  int any = -true_;
  for (const int digit : number) any = either(any, digit);
  return any;
}

/// a + b, or a - b where `subtract` is true.
Circuits::Bits Circuits::sum(const Bits& a, const Bits& b, int subtract, std::size_t width) {
  Bits result;
  for (int carry = subtract; result.size() < width;) {
    const int own = bit(a, result.size());
    const int odd = differ(own, differ(bit(b, result.size()), subtract));
    result.push_back(differ(odd, carry));
    carry = choose(odd, carry, own);
  }
  return result;
}

Circuits::Bits Circuits::negated_if(int test, const Bits& number) {
  return sum({-true_}, number, test, number.size() + 1);
}

/// Long multiplication, in which the sign bit of `b` counts negatively.
Circuits::Bits Circuits::product(const Bits& a, const Bits& b) {
  Bits total{-true_};
  for (std::size_t place = 0; place < b.size(); ++place) {
    Bits shifted(place, -true_);
    for (const int digit : a) shifted.push_back(both(digit, b[place]));
    total = sum(total, shifted, place + 1 == b.size() ? true_ : -true_, shifted.size() + 1);
  }
  return total;
}

/// Long division of the magnitudes.
Circuits::Bits Circuits::division(const Bits& a, const Bits& b, bool remainder) {
  defined_ = both(defined_, nonzero(b));
  const Bits divisor = negated_if(b.back(), b);
  Bits quotient = negated_if(a.back(), a);
  Bits rest(divisor.size() + 1, -true_);
  for (std::size_t place = quotient.size(); place-- > 0;) {
    rest.pop_back();
    rest.insert(rest.begin(), quotient[place]);
    const Bits less = sum(rest, divisor, true_, rest.size());
    quotient[place] = -less.back();
    for (std::size_t i = 0; i < rest.size(); ++i) rest[i] = choose(less.back(), rest[i], less[i]);
  }
  return remainder ? negated_if(a.back(), rest) : negated_if(differ(a.back(), b.back()), quotient);
}

Circuits::Bits Circuits::leaf(const Expression& expression) {
  const std::vector<std::int64_t>& numbers = expression.numbers;
  std::uint64_t digits = 0;
  for (const std::int64_t each : numbers) digits |= each < 0 ? ~each : each;
  Bits result(std::bit_width(digits) + 1);
  for (std::size_t place = 0; place < result.size(); ++place) {
    const auto is_set = [&](std::int64_t each) { return (each >> place & 1) != 0; };
    const auto ones = std::ranges::count_if(numbers, is_set);
    if (ones == 0 || ones == std::ssize(numbers)) {
      result[place] = ones == 0 ? -true_ : true_;
      continue;
    }
    result[place] = new_variable_();
    for (Value value = 0; value < std::ssize(numbers); ++value) {
      sat_.clause(-variable_of_({.column = expression.column, .value = value}),
                  is_set(numbers[value]) ? result[place] : -result[place]);
    }
  }
  return result;
}

Circuits::Bits Circuits::number(const Expression& expression) {
  using Kind = Expression::Kind;
  if (expression.operands.empty()) return leaf(expression);
  const Bits a = number(expression.operands.front());
  const Bits b = number(expression.operands.back());
  Bits result;
  if (expression.kind == Kind::kAdd || expression.kind == Kind::kSubtract) {
    result =
        sum(a, b, expression.kind == Kind::kAdd ? -true_ : true_, std::max(a.size(), b.size()) + 1);
  } else if (expression.kind == Kind::kMultiply) {
    result = product(a, b);
  } else {
    result = division(a, b, expression.kind == Kind::kRemainder);
  }
  for (; result.size() > kWidest; result.pop_back()) {
    defined_ = both(defined_, -differ(result.back(), result[kWidest - 1]));
  }
  while (result.size() > 1 && result.back() == result[result.size() - 2]) result.pop_back();
  return result;
}

int Circuits::comparison(const Condition& condition) {
  defined_ = true_;
  const Bits a = number(condition.sides.front());
  const Bits b = number(condition.sides.back());
  const auto outcome = [&](int sign) {
    return related(sign, condition.relation, 0) ? true_ : -true_;
  };
  // The highest bit that differs decides.
  int result = outcome(0);
  const std::size_t width = std::max(a.size(), b.size());
  for (std::size_t place = 0; place < width; ++place) {
    const int weight = place + 1 == width ? -1 : 1;
    const int verdict = choose(bit(a, place), outcome(weight), outcome(-weight));
    result = choose(differ(bit(a, place), bit(b, place)), verdict, result);
  }
  return both(defined_, result);
}

}  // namespace tway
