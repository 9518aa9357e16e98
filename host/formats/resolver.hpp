// Gives names and types their meaning: from a `Syntax` tree to a `Condition`.
//
// A comparison with a constant, IN and LIKE become sets of values. Two parameters compare by the
// ranks of their values, unless both hold integers. An unknown name is always an error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/spelling.hpp"
#include "formats/syntax.hpp"
#include "tway/error.hpp"

namespace tway::formats {

/// A column as constraints see it.
struct Symbol {
  enum class Type : std::uint8_t { kText, kNumber, kBoolean };
  std::string name;
  Type type = Type::kText;
  /// Each must pass `parse_number` for kNumber, and be "true" or "false" in any case for kBoolean.
  std::vector<std::string> values{};
  /// The value for "does not apply". It need not be a number, and does not stop the others from
  /// being numbers. It differs from every number, and any other comparison with one is false.
  std::optional<Value> absent{};
};

/// Where the formats differ.
struct Dialect {
  /// The place of a `Syntax::offset`.
  std::function<Location(std::size_t)> locate;
  /// Applied to names, text values and patterns before they are compared. Unset keeps them as is.
  std::function<std::string(std::string_view)> fold{};
  /// If set, it hears of each term that no value satisfies, or all do, with a suggestion where the
  /// value looks misspelt. If unset, text that equals no value of its parameter is an error.
  std::function<void(const Location&, const std::string&)> warn{};
  /// Never compare a number with text, even text that spells one, nor a parameter with itself.
  bool strict_types = false;
};

class Resolver {
 public:
  /// One symbol for each column, in order.
  Resolver(std::vector<Symbol> symbols, Dialect dialect);

  /// Throws `Error` at the place of a mistake. The tree must be within `limits::kConditionDepth`.
  [[nodiscard]] Condition resolve(const Syntax& syntax) const;

  [[nodiscard]] std::optional<Column> find(std::string_view name) const;
  /// Throws `Error` for an unknown name, with a suggestion.
  [[nodiscard]] Column column_named(std::string_view name, std::size_t offset) const;

 private:
  class Walk;

  /// A column's values in the forms in which they are compared.
  struct Domain {
    std::vector<std::string> texts;
    std::vector<long double> numbers;  ///< empty unless every value is a number
  };

  [[nodiscard]] std::string folded(std::string_view text) const;

  std::vector<Symbol> symbols_;
  std::vector<Domain> domains_;
  mutable std::int64_t values_visited_ = 0;
  Dialect dialect_;
  std::unordered_map<std::string, Column> columns_;
};

}  // namespace tway::formats
