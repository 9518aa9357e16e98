// What the writers of models share: the refusal of what a format cannot say, and the spelling of
// names, values and conditions.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/notation.hpp"
#include "formats/resolver.hpp"

namespace tway::formats {

/// What a model may have besides parameters, constraints and a strength.
enum class Feature : std::uint8_t {
  kPredicates,
  kAliases,
  kWeights,
  kNegativeValues,
  kBaseValues,
  kOrders,
  kResults,
  kConditionalParameters,
  kSubModels,
  kBaseChoice,
  kHiddenColumns,
  kRelations,     ///< terms of one factor, with nothing unwanted
  kGeneralTerms,  ///< other terms, or a goal of terms alone
  kRequiredRows,
};

[[noreturn]] void refuse_to_write(std::string_view format, std::string_view what);
/// Throws `Error` if the model has any other feature.
void require_only(const Model& model, std::string_view format,
                  std::initializer_list<Feature> allowed);

class ModelWriter {
 public:
  /// Throws `Error` if two columns, or two values of one, have the same name.
  ModelWriter(const Model& model, Notation notation);

  [[nodiscard]] const Model& model() const { return model_; }
  /// kNumber only for integers that are spelt the usual way.
  [[nodiscard]] Symbol::Type type_of(Column column) const { return types_[column]; }
  /// The step, if the values are three or more integers that rise evenly.
  [[nodiscard]] std::optional<std::int64_t> range_of(Column column) const;

  /// As in a constraint. Each throws `Error` if the notation has no way to spell it.
  [[nodiscard]] std::string name(Column column) const;
  [[nodiscard]] std::string literal(Cell cell) const;
  std::string text_of(const Condition& condition);

 private:
  struct Phrase {
    std::string text;
    bool is_compound = false;  ///< needs parentheses within another
  };

  [[nodiscard]] const char* format() const;
  [[nodiscard]] bool is_identifier(std::string_view text) const;
  [[nodiscard]] bool has_own_numbers(const Expression& expression) const;
  [[nodiscard]] bool compares_text(const Condition& comparison) const;
  [[nodiscard]] std::string arithmetic_text(const Expression& expression, bool nested) const;
  [[nodiscard]] std::optional<std::string> bound(Column column, const std::vector<bool>& in) const;

  std::string operand(const Condition& condition);
  Phrase phrase(const Condition& condition);
  Phrase set(Column column, const std::vector<Value>& values, bool negated);
  Phrase comparison(const Condition& condition);
  Phrase counted(Phrase phrase);

  const Model& model_;
  Notation notation_;
  std::vector<Symbol::Type> types_;
  std::vector<std::vector<std::int64_t>> integers_;  ///< for each column of numbers
  std::vector<std::string_view> sorted_names_;
  std::int64_t spent_ = 0;
};

}  // namespace tway::formats
