// Level specs: groups of the form VALUES or VALUES^COLUMNS, between blanks or commas.
#include <utility>

#include "formats/model_formats.hpp"
#include "formats/scanner.hpp"

namespace tway {
namespace formats {

// A PICT model such as "2FA: on, ^off" has a colon.
bool looks_like_levels(const Text& text) {
  const std::string_view spec = trimmed(text.view());
  return !spec.empty() && is_digit(spec.front()) && spec.find('^') != std::string_view::npos &&
         spec.find(':') == std::string_view::npos;
}

Model read_levels(const Text& spec) {
  Scanner in(spec);
  std::vector<Value> sizes;
  std::int64_t values = 0;
  do {
    const Location group = in.location();
    const auto size = in.count("the number of values", 1, limits::kValues);
    const auto columns = in.take("^") ? in.count("the number of columns", 1, limits::kColumns) : 1;
    values += size * columns;
    check_limits(std::ssize(sizes) + columns, values, group);
    sizes.insert(sizes.end(), static_cast<std::size_t>(columns), static_cast<Value>(size));
    in.take(",");
  } while (!in.at_end());
  return model_of_sizes(sizes);
}

}  // namespace formats

Model parse_levels(Source spec) { return formats::read_levels(formats::Text(std::move(spec))); }

}  // namespace tway
