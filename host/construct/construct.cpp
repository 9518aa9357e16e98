#include "construct/construct.hpp"

#include "construct/field.hpp"

namespace tway::construct {

// Bush's orthogonal array: a row for each polynomial of degree below the strength.
Outcome construct(const Request& request) {
  const int columns = static_cast<int>(request.sizes.size());
  const int order = next_prime_power(request.sizes[0]);
  std::int64_t rows = 1;
  for (int i = 0; i < request.strength && rows < request.rows_to_beat; ++i) rows *= order;
  if (columns > order + 1 || rows >= request.rows_to_beat) return {};
  const Field field(order);
  Starter starter{.cells = {}, .complete = true, .expected_rows = rows};
  for (std::int64_t row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      int value = 0;
      std::int64_t rest = row;
      for (int i = 0; i < request.strength; ++i, rest /= order) {
        const int coefficient = static_cast<int>(rest % order);
        if (column < order) value = field.add(field.multiply(value, column), coefficient);
        if (column == order && i == 0) value = coefficient;
      }
      starter.cells.push_back(value < request.sizes[column] ? value : -1);
    }
  }
  Outcome outcome;
  outcome.starters.push_back(std::move(starter));
  return outcome;
}

}  // namespace tway::construct
