// Each form of array but CSV has a reader that returns false if the text is in another form.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/text.hpp"
#include "formats/vocabulary.hpp"

namespace tway::formats {

/// Gathers rows a cell at a time. Offsets are in `text`, for messages.
class RowCollector {
 public:
  RowCollector(const Model& model, const Text& text);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Text& text() const { return text_; }
  [[nodiscard]] const Vocabulary& vocabulary() const { return vocabulary_; }

  void set(Cell cell) { row_[cell.column] = cell.value; }
  /// Throws `Error` unless `cell` spells a value or a free cell.
  void set(Column column, std::string_view cell, std::size_t offset, bool was_quoted = false);
  /// For forms that name each cell. No `cell` means a free one.
  void set_named(std::string_view name, std::optional<std::string_view> cell, std::size_t offset);
  void end_row(int line);
  void warn(std::string warning) { parsed_.warnings.push_back(std::move(warning)); }

  ParsedArray take() { return std::move(parsed_); }

 private:
  void check_unknown_names();

  const Model& model_;
  const Text& text_;
  Vocabulary vocabulary_;
  ParsedArray parsed_;
  std::vector<Value> row_;
  std::vector<bool> named_;
  std::vector<std::pair<std::string, std::size_t>> unknown_;  // in this row, with their offsets
  std::set<std::string> ignored_;
};

/// A list of rows, or one row a line. A row is an object, or PICT's list of keys and values.
bool read_json_rows(RowCollector& rows);
bool read_markdown_rows(RowCollector& rows);
/// The `nist` and `numeric` forms. Its `csv` form is CSV with comments.
bool read_acts_rows(RowCollector& rows);
bool read_casa_rows(RowCollector& rows);

}  // namespace tway::formats
