#include "testing/picks/reps.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string_view>

#include "tway/error.hpp"
#include "tway/testing/show.hpp"

namespace tway::detail::picks {

double reps_scale() {
  const char* const variable = std::getenv("TWAY_REPS");
  if (variable == nullptr || *variable == '\0') return 1;
  const std::string_view text = variable;
  double number = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed);
  const std::string_view unit = end;
  if (error == std::errc() && std::isfinite(number) && !std::signbit(number)) {
    if (unit == "%") return number / 100;
    if (unit == "x" || text == "0") return number;
  }
  throw Error(Error::Kind::kBadInput,
              "TWAY_REPS is " + show_text(text) + ", and must be like 5%, 5x or 0");
}

std::uint64_t scaled_reps(std::int64_t reps) {
  if (reps < 0) throw Error(Error::Kind::kBadInput, "a number of reps or runs cannot be negative");
  const double scaled = std::round(static_cast<double>(reps) * reps_scale());
  return reps == 0 ? 0 : static_cast<std::uint64_t>(std::clamp(scaled, 1.0, 1e18));
}

}  // namespace tway::detail::picks
