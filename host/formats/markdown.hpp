// Text in the cells of Markdown tables.
#pragma once

#include <string>
#include <string_view>

namespace tway::formats {

/// Shows as the text itself, on one line, and with its outer blanks.
std::string markdown_escaped(std::string_view text);

}  // namespace tway::formats
