#include "formats/csv.hpp"

#include <algorithm>

namespace tway::formats {
namespace {

// Tab-separated files are mostly read by splitting at tabs, so a quote inside a field stays bare.
bool needs_quotes(std::string_view text, char separator) {
  const std::string_view special = separator == '\t' ? "\t\r\n" : ",\"\r\n";
  return text.empty() || text.find_first_of(special) != std::string_view::npos ||
         text.front() == '"' || text.front() == '#' || trimmed(text).size() != text.size();
}

/// Digits that a spreadsheet shows as they are: no needless zero or plus sign, and not too many.
bool is_plain_number(std::string_view text) {
  constexpr std::size_t kMostDigitsShown = 11;
  if (text.starts_with('-') && text != "-0") text.remove_prefix(1);
  const std::vector<std::string_view> parts = split(text, ".");
  const auto is_digits = [](std::string_view part) { return consists_of(part, kDigits); };
  return text.size() <= kMostDigitsShown && parts.size() <= 2 &&
         std::ranges::all_of(parts, is_digits) && (parts[0] == "0" || !parts[0].starts_with('0')) &&
         (parts.size() == 1 || !text.ends_with('0'));
}

}  // namespace

std::string csv_quoted(std::string_view text) {
  std::string field = "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

std::string csv_field(std::string_view text, char separator) {
  return needs_quotes(text, separator) ? csv_quoted(text) : std::string(text);
}

RecordReader::RecordReader(const Text& text, char separator, std::size_t offset)
    : view_(text.view()), separator_(separator), at_(offset), line_(text.locate(offset).line) {}

bool RecordReader::next() {
  while (at_ < view_.size()) {
    record_start_ = at_;
    record_line_ = line_;
    fields_.clear();
    unescaped_.clear();
    if (at_comment()) {
      while (peek() != '\n') ++at_;
    } else {
      read_record();
    }
    at_ = std::min(at_ + 1, view_.size());
    ++line_;
    if (!std::ranges::all_of(fields_, &Field::blank)) return true;
  }
  return false;
}

// Not every '#' will do: a row that starts with "#fff" or "#N/A" must not vanish.
bool RecordReader::at_comment() const {
  if (peek() != '#') return false;
  const std::size_t after = view_.find_first_not_of('#', at_);
  return after == std::string_view::npos || view_[after] == ' ' || view_[after] == '\n';
}

void RecordReader::skip_padding() {
  while (peek() == ' ' || (peek() == '\t' && separator_ != '\t')) ++at_;
}

void RecordReader::read_record() {
  while (true) {
    fields_.push_back(read_field());
    if (peek() == '\n') return;
    if (separator_ != ' ') ++at_;
  }
}

Field RecordReader::read_field() {
  skip_padding();
  Field field{.text = {}, .offset = at_};
  if (peek() == '"' && read_quoted(field)) return field;
  while (peek() != separator_ && peek() != '\n') ++at_;
  field.text = trimmed(view_.substr(field.offset, at_ - field.offset));
  skip_padding();
  return field;
}

// A field whose quotes do not enclose it is left to be read as it stands, since some tools never
// quote. If that is not what was meant, it will match no name or value, and be reported there.
bool RecordReader::read_quoted(Field& field) {
  const std::size_t first = at_ + 1;
  std::size_t close = view_.find('"', first);
  while (close != std::string_view::npos && view_.substr(close).starts_with("\"\"")) {
    close = view_.find('"', close + 2);
  }
  if (close == std::string_view::npos) return false;
  at_ = close + 1;
  skip_padding();
  const bool at_separator = separator_ == ' ' ? at_ > close + 1 : peek() == separator_;
  if (!at_separator && peek() != '\n') {
    at_ = field.offset;
    return false;
  }
  field.quoted = true;
  field.text = view_.substr(first, close - first);
  line_ += static_cast<int>(std::ranges::count(field.text, '\n'));
  if (field.text.find('"') == std::string_view::npos) return true;
  std::string& unescaped = unescaped_.emplace_back();
  for (std::size_t i = 0; i < field.text.size(); i += field.text[i] == '"' ? 2 : 1) {
    unescaped += field.text[i];
  }
  field.text = unescaped;
  return true;
}

std::string spreadsheet_field(std::string_view text) {
  const std::string_view core = trimmed(text);
  const bool is_formula = core.find_first_of("=+-@'") == 0 || text.find_first_of("\t\r\n") == 0;
  const bool is_figure = consists_of(core, "0123456789.,/:-+%$()eE ") &&
                         core.find_first_of(kDigits) != std::string_view::npos;
  const bool needs_guard = (is_formula || is_figure) && !is_plain_number(text);
  // Where Excel splits at semicolons, one inside a cell could start a formula of its own.
  const bool has_separator = text.find_first_of(";\t") != std::string_view::npos;
  const std::string guarded = (needs_guard ? "'" : "") + std::string(text);
  return has_separator ? csv_quoted(guarded) : csv_field(guarded, ',');
}

}  // namespace tway::formats
