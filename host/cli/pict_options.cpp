#include "cli/pict_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <ctime>
#include <limits>
#include <set>

namespace tway::cli {
namespace {

/// Anything but a number of 1 or more is 0, and a fraction is dropped.
int count_in(const std::string& text) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !(number >= 1)) return 0;
  return static_cast<int>(std::min<double>(number, std::numeric_limits<int>::max()));
}

bool store_character(const std::string& text, std::string& character) {
  character = text;
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }) == 1;
}

bool store_separator(const std::string& text, std::string& separator) {
  return store_character(text == "space" ? " " : text == "tab" ? "\t" : text, separator);
}

bool store_flag(char letter, PictOptions& options) {
  if (letter == 'r') options.random_seed = static_cast<std::uint16_t>(std::time(nullptr));
  options.syntax.case_sensitive |= letter == 'c';
  options.statistics |= letter == 's';
  options.preview |= letter == 'p';
  options.approximate |= letter == 'x';
  return std::string_view("rcspxv").find(letter) != std::string_view::npos;
}

bool store_value(char letter, const std::string& text, PictOptions& options) {
  switch (letter) {
    case 'o':
      options.exhaustive = text == "max";
      options.order = count_in(text);
      return options.exhaustive || options.order > 0;
    case 'd':
      return store_separator(text, options.syntax.value_separator);
    case 'a':
      return store_separator(text, options.syntax.alias_separator);
    case 'n':
      return store_character(text, options.syntax.negative_prefix);
    case 'e':
      options.seed_file = text;
      return true;
    case 'r':
      options.random_seed = static_cast<std::uint16_t>(count_in(text));
      return true;
    case 'x':
      options.approximate = true;
      return true;
    case 'f':
      options.json = text == "json";
      return options.json || text == "text";
    default:
      return false;
  }
}

}  // namespace

void PictOptions::apply_order(Model& model) const {
  if (order) model.strength = exhaustive ? max_strength(model) : *order;
}

PictOptions parse_pict_options(std::span<const std::string> words) {
  PictOptions options;
  std::set<char> given;
  for (const std::string& word : words) {
    const bool is_option = word.size() >= 2 && (word[0] == '/' || word[0] == '-');
    const auto letter =
        static_cast<char>(is_option ? std::tolower(static_cast<unsigned char>(word[1])) : 0);
    const bool is_known = word.size() == 2 ? store_flag(letter, options)
                                           : word.size() > 3 && word[2] == ':' &&
                                                 store_value(letter, word.substr(3), options);
    if (!is_known) throw Error(Error::Kind::kBadInput, fmt::format("Unknown option: {}", word));
    if (given.insert(letter).second) continue;
    throw Error(Error::Kind::kBadInput,
                fmt::format("Option '{}' was provided more than once", letter));
  }
  return options;
}

std::string_view pict_usage() {
  return R"(Small sets of tests from PICT models, by tway

Usage: pict model [options]

Options:
 /o:N|max        Cover the combinations of any N parameters (default: 2)
 /d:C            Separator of values: a character, space or tab (default: ,)
 /a:C            Separator of aliases (default: |)
 /n:C            Prefix of negative values (default: ~)
 /e:file         Rows to start with
 /r[:N]          Other rows, from the seed N or the clock
 /f:text|json    Form of the output (default: text)
 /c              Tell letter cases apart
 /s              Print statistics in place of the rows
)";
}

}  // namespace tway::cli
