// Two blocks cover up to q^2 + q + 1 columns at strength 3 (Raaphorst, Moura and Stevens, "A
// construction for strength-3 covering arrays from linear feedback shift registers", 2014). The
// points of the projective plane are the powers of one element of GF(q^3), and inverting them turns
// every line into a conic, so no three points are collinear both ways.
#pragma once

#include "construct/table.hpp"

namespace tway::construct {

/// 2 v^3 - 1 rows, or 2 v^3 - v for up to v^2 - v - 1 columns, where v is a prime power.
Recipe plane_family(Shape shape);

}  // namespace tway::construct
