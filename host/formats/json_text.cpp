#include "formats/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace tway::formats {
namespace {

constexpr std::size_t kMaxNesting = 32;

/// Just past the string that opens at `at`.
std::size_t string_end(std::string_view source, std::size_t at) {
  for (++at; at < source.size() && source[at] != '"'; ++at) at += source[at] == '\\' ? 1 : 0;
  return std::min(at + 1, source.size());
}

// The library keeps the last of two equal keys without a word, which could lose constraints.
void check_keys_and_nesting(const Text& text) {
  const std::string_view source = text.view();
  std::vector<std::set<std::string_view>> open(1);
  std::string_view latest = source.substr(0, 0);
  for (std::size_t at = 0; at < source.size(); ++at) {
    const char c = source[at];
    if (c == '"') {
      latest = source.substr(at, string_end(source, at) - at);
      at += latest.size() - 1;
    } else if (c == ':' && !latest.empty() && !open.back().insert(latest).second) {
      text.fail(latest.data() - source.data(), "this key appears twice in its object");
    } else if (c == '{' || c == '[') {
      if (open.size() > kMaxNesting) {
        text.fail(at, fmt::format("JSON may nest at most {} deep", kMaxNesting),
                  Error::Kind::kTooLarge);
      }
      open.emplace_back();
    } else if ((c == '}' || c == ']') && open.size() > 1) {
      open.pop_back();
    }
    if (c != '"' && !is_space(c)) latest = {};
  }
}

}  // namespace

Json parse_json(const Text& text) {
  check_keys_and_nesting(text);
  try {
    return Json::parse(text.view());
  } catch (const Json::parse_error& error) {
    const std::string_view message = error.what();
    const std::string_view cause = message.substr(message.find(": ") + 2);
    text.fail(std::max<std::size_t>(error.byte, 1) - 1,
              fmt::format("bad JSON: {}", cause.substr(0, cause.find("; last read"))));
  } catch (const Json::out_of_range&) {
    text.fail(0, "bad JSON: a number is too large");
  }
}

}  // namespace tway::formats
