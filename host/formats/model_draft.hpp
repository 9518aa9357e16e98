// What the ACTS, CTWedge and JSON readers share: a model under construction, with the checks that
// every declaration must pass. Offsets are places in the file, for messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "formats/notation.hpp"
#include "formats/resolver.hpp"
#include "formats/vocabulary.hpp"

namespace tway::formats {

/// A name or a value, and where it stands in the file.
struct Word {
  std::string_view text;
  std::size_t offset = 0;
};

class ModelDraft {
 public:
  ModelDraft(const Text& text, Notation notation)
      : text_(text), lines_(text), notation_(notation) {}

  Model& model() { return model_; }
  [[nodiscard]] Location locate(std::size_t offset) const { return lines_.locate(offset); }

  /// First come the columns. Values go to the latest parameter.
  Parameter& add_parameter(Word name, Symbol::Type type);
  void add_value(Word value, const ValueTraits& traits = {});
  void add_range(std::int64_t first, std::int64_t last, std::int64_t step, std::size_t offset);
  void add_hidden(Word name, std::size_t cases);

  /// Then comes all that refers to them.
  Column column_named(Word name);
  bool is_column(std::string_view name);
  Condition condition(const Snippet& snippet);
  void add_constraint(const Syntax& syntax, std::size_t offset);
  void add_constraint(const Snippet& snippet);
  Factor factor(const std::vector<Word>& names, Word strength);
  /// The columns of a table of required rows; all parameters in order if there are no names.
  std::vector<Column> header(const std::vector<Word>& names);
  /// `kUnset` for `*` and for nothing, unless the parameter has such a value.
  Value value_named(Column column, Word value);
  void add_row(const std::vector<Column>& columns, const std::vector<Word>& cells,
               std::size_t offset);

  [[nodiscard]] std::int64_t integer(Word word, const char* what, std::int64_t least,
                                     std::int64_t most) const;

  Model finish();
  /// For a test set that was saved with its model and may be older than the constraints.
  Model finish_without_invalid_rows(std::vector<std::string>& warnings);

 private:
  void declare(Word name, Symbol::Type type);
  void check_last_parameter() const;
  const Resolver& resolver();
  const Vocabulary& vocabulary();

  const Text& text_;
  LineIndex lines_;
  Notation notation_;
  Model model_;
  std::vector<Symbol> symbols_;
  std::unordered_set<std::string> names_, latest_values_;
  std::size_t latest_offset_ = 0;
  std::vector<std::size_t> row_offsets_;
  std::int64_t values_ = 0;
  std::optional<Resolver> resolver_;
  std::optional<Vocabulary> vocabulary_;
};

bool is_boolean(std::string_view value);
/// Whether the values are true and false, in any case and order.
bool are_booleans(const std::vector<std::string>& values);

}  // namespace tway::formats
