// ACTS, CTWedge and JSON models spell constraints almost alike, so they share one grammar and one
// writer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/syntax.hpp"
#include "formats/text.hpp"
#include "tway/model.hpp"

namespace tway::formats {

enum class Notation : std::uint8_t {
  kActs,     ///< strings have no escapes, and `not` is a name like any other
  kCtwedge,  ///< a bare word may be a value
  kJson,     ///< `[any name]` is a parameter
};

/// Operators within operators. An implication becomes two levels of a `Condition`.
inline constexpr int kMaxSyntaxDepth = 400;

/// A constraint, taken out of the file that holds it.
struct Snippet {
  std::string_view source;
  std::size_t start = 0;  ///< in the file
  /// If the file's escapes have been undone: where each byte was, and then the end.
  std::vector<std::size_t> places{};

  [[nodiscard]] std::size_t place_of(std::size_t offset) const {
    return places.empty() ? start + offset : places[offset];
  }
};

Syntax parse_constraint(const Text& text, const Snippet& snippet, Notation notation);

/// The same, but it may stop early, before what is no operator. `rest` gets what is left.
Syntax parse_first_constraint(const Text& text, const Snippet& snippet, Notation notation,
                              std::string_view& rest);

/// A CTWedge file as it was written.
struct CtwedgeSyntax {
  struct Declaration {
    enum class Kind : std::uint8_t { kBoolean, kList, kRange };
    Syntax name;
    Kind kind = Kind::kBoolean;
    std::vector<Syntax> items{};  ///< the values, or the two ends and perhaps the step
  };
  struct Rule {
    std::size_t offset = 0;
    Syntax syntax{};
  };
  std::vector<Declaration> parameters;
  std::vector<Rule> rules;
};

CtwedgeSyntax parse_ctwedge_syntax(const Text& text);

}  // namespace tway::formats
