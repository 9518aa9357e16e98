#include "formats/csv.hpp"

#include <algorithm>
#include <ostream>

namespace tway::formats {
namespace {

// Tab-separated files are mostly read by splitting at tabs, so a quote inside a field stays bare.
bool needs_quotes(std::string_view text, char separator) {
  const std::string_view special = separator == '\t' ? "\t\r\n" : ",\"\r\n";
  return text.empty() || text.find_first_of(special) != std::string_view::npos ||
         text.front() == '"' || text.front() == '#' || trimmed(text).size() != text.size();
}

std::string field_of(std::string_view text, char separator) {
  if (!needs_quotes(text, separator)) return std::string(text);
  std::string field = "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

void write_separated(std::ostream& out, const Model& model, const Array& rows, char separator) {
  constexpr std::size_t kBlock = 1 << 16;
  std::string block;
  // Each value is quoted once, with what follows it. A column's first entry is for kUnset.
  std::vector<std::vector<std::string>> spellings;
  for (const Parameter& parameter : model.parameters) {
    const char after = &parameter == &model.parameters.back() ? '\n' : separator;
    block += field_of(parameter.name, separator) + after;
    auto& column = spellings.emplace_back(1, std::string{'*', after});
    for (const std::string& value : parameter.values) {
      column.push_back(field_of(value, separator) + after);
    }
  }
  for (const Row row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      block += spellings[column][row[column] - kUnset];
    }
    if (block.size() < kBlock) continue;
    if (!(out << block)) return;
    block.clear();
  }
  out << block;
}

}  // namespace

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

void write_csv(std::ostream& out, const Model& model, const Array& rows) {
  write_separated(out, model, rows, ',');
}

void write_tsv(std::ostream& out, const Model& model, const Array& rows) {
  // A lone column shows no tab, so a reader would split it at any bare comma.
  write_separated(out, model, rows, model.parameters.size() == 1 ? ',' : '\t');
}

}  // namespace tway::formats
