// RFC 4180 records, with a choice of separator.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "formats/text.hpp"

namespace tway::formats {

struct Field {
  std::string_view text;  ///< without its quotes, or the blanks around it
  std::size_t offset = 0;
  bool quoted = false;

  [[nodiscard]] bool blank() const { return text.empty() && !quoted; }
};

/// Reads records one by one. Passes over lines that start with "# " and records with only blank
/// fields. The separator ' ' stands for any run of blanks.
class RecordReader {
 public:
  RecordReader(const Text& text, char separator, std::size_t offset = 0);

  /// False at the end. The fields of the record before it are no longer valid.
  bool next();
  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  [[nodiscard]] int line() const { return record_line_; }
  /// Where the record starts, and where the next one may.
  [[nodiscard]] std::size_t start() const { return record_start_; }
  [[nodiscard]] std::size_t end() const { return at_; }

 private:
  [[nodiscard]] char peek() const { return at_ < view_.size() ? view_[at_] : '\n'; }
  [[nodiscard]] bool at_comment() const;
  void skip_padding();
  void read_record();
  Field read_field();
  bool read_quoted(Field& field);

  std::string_view view_;
  char separator_;
  std::size_t at_;
  int line_;
  std::size_t record_start_ = 0;
  int record_line_ = 0;
  std::vector<Field> fields_;
  std::deque<std::string> unescaped_;  // the fields that held a doubled quote
};

std::string csv_quoted(std::string_view text);
/// In quotes only if a reader would otherwise change it.
std::string csv_field(std::string_view text, char separator);
/// For commas, with an apostrophe where a cell would run as a formula, or turn into another number
/// or a date.
std::string spreadsheet_field(std::string_view text);

}  // namespace tway::formats
