#pragma once

#include <string>
#include <string_view>

namespace tway::formats {

/// Maps each letter of any script to one capital, whatever the locale. Other bytes stay.
std::string uppercase(std::string_view text);

/// In Unicode's normal form C.
std::string composed(std::string_view text);

}  // namespace tway::formats
