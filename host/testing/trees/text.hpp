// Wording that the reports share.
#pragma once

#include <string>
#include <string_view>

#include "tway/test_tree/run.hpp"

namespace tway::detail::trees {

/// With control characters, other than those in `keep`, and what is not UTF-8 written as `\xNN`. It
/// is safe on a terminal and in XML.
std::string printable(std::string_view text, std::string_view keep = "");

/// "passed", "failed" or "skipped".
const char* name_of(TestRecord::Status status);

/// The test's name, and its parameter if it has one.
std::string title_of(const TestStep& step);

}  // namespace tway::detail::trees
