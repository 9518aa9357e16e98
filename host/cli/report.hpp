#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>

#include "cli/console.hpp"

namespace tway::cli {

/// The "label: value" lines that `verify` and `info` print.
class Report {
 public:
  void line(std::string_view label, std::string_view value) {
    text_ += fmt::format("{}: {}\n", label, value);
  }

  /// The first few of `total` things, one to a line, as `describe` words them.
  void examples(const auto& items, std::uint64_t total, const auto& describe) {
    std::uint64_t shown = 0;
    for (const auto& item : items | std::views::take(kMostListed)) {
      text_ += fmt::format("  {}\n", describe(item));
      ++shown;
    }
    if (total > shown) text_ += fmt::format("  and {} more\n", grouped(total - shown));
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace tway::cli
