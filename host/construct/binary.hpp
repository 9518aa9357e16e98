// Arrays for two values.
#pragma once

#include "construct/table.hpp"

namespace tway::construct {

/// The optimum at strength 2 (Kleitman and Spencer, "Families of k-independent sets", 1973).
Recipe kleitman_spencer(int columns);

/// The optimum for t + 2 columns: every third layer of the cube (Johnson and Entringer, "Largest
/// induced subgraphs of the n-cube that contain no 4-cycles", 1989).
Recipe johnson_entringer(Shape shape);

/// The code of Nordstrom and Robinson ("An optimum nonlinear code", 1967) covers 16 columns at
/// strength 7. Shortened, it covers t + 9 columns with 2^(t+1) rows at any lower strength.
Recipe nordstrom_robinson(Shape shape);

}  // namespace tway::construct
