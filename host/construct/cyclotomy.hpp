// Arrays from power residues (Colbourn, "Covering arrays from cyclotomy", 2010). For a prime power
// q = 1 mod v, cell (i, j) is the logarithm of j - i in GF(q), modulo v. The array may gain a
// constant row, and may be repeated with each constant added, which makes room for one more column.
// With two values these are Paley's matrices. Which q cover is found by checking.
#pragma once

#include <vector>

#include "construct/budget.hpp"
#include "construct/table.hpp"

namespace tway::construct {

struct Cyclotomic {
  int columns;
  Recipe recipe;
};

/// The arrays under `rows_to_beat` rows that have at least `least_columns` columns, as far as the
/// budget goes. It stops at the smallest that has all the shape's. The strength is at least 3.
std::vector<Cyclotomic> find_cyclotomic(Shape shape, int least_columns, std::int64_t rows_to_beat,
                                        Budget& budget);

}  // namespace tway::construct
