// Self-contained HTML pages, with no script. Only `escaped` text from a user may go into one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tway::cli::html {

/// For content, and for attributes in double quotes.
std::string escaped(std::string_view text);

/// The title is text and the body is markup.
std::string page(std::string_view title, std::string_view body);

/// Cells are text, and the first row is the header. The first `text_columns` are aligned left.
std::string table(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns);

}  // namespace tway::cli::html
