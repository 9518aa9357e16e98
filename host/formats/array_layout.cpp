#include "formats/array_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "formats/csv.hpp"

namespace tway::formats {
namespace {

constexpr std::array kSeparators = {',', '\t', ';', '|', ' '};
constexpr int kMostTitleLines = 10;

/// One way to split one record, and how well the fields fit the model.
struct Reading {
  char separator = ',';
  std::size_t start = 0;
  std::size_t end = 0;
  std::size_t filled = 0;         // fields up to the last that is not blank
  std::size_t values = 0;         // fields that are a value of the column at their position
  std::size_t names = 0;          // fields that name a column
  std::vector<Column> columns{};  // the column that each field names
  std::optional<std::size_t> first_unknown{};  // the first field with text that names no column

  [[nodiscard]] auto fit() const { return std::pair(std::max(names, values), filled); }
};

class LayoutFinder {
 public:
  LayoutFinder(const Model& model, const Vocabulary& vocabulary, const Text& text)
      : model_(model), vocabulary_(vocabulary), text_(text), width_(model.parameters.size()) {}

  [[nodiscard]] ArrayLayout find() const {
    const std::optional<Reading> first = best_reading(0);
    if (!first) return by_position(',', text_.view().size());

    // Lines above a header are a title, as long as none of them could be a row.
    std::optional<Reading> record = first;
    for (int line = 0; record && line <= kMostTitleLines; ++line) {
      if (is_header(*record)) return by_name(*record);
      if (2 * record->values > width_) break;
      record = best_reading(record->end);
    }
    if (is_foreign_header(*first)) return by_position(first->separator, first->end);
    if (first->names > first->values || first->values == 0) refuse_header(*first);
    return by_position(first->separator, first->start);
  }

 private:
  [[nodiscard]] std::optional<Reading> best_reading(std::size_t offset) const {
    std::optional<Reading> best;
    for (const char separator : kSeparators) {
      RecordReader reader(text_, separator, offset);
      if (!reader.next()) continue;
      Reading reading = judge(reader, separator);
      if (reading.names == width_ && reading.filled == width_) return reading;
      // Any title splits at blanks, so that separator has to match something.
      if (best && separator == ' ' && reading.fit().first <= best->fit().first) continue;
      if (!best || reading.fit() > best->fit()) best = std::move(reading);
    }
    return best;
  }

  [[nodiscard]] Reading judge(const RecordReader& reader, char separator) const {
    Reading reading{.separator = separator, .start = reader.start(), .end = reader.end()};
    std::vector<bool> taken(width_);
    for (const Field& field : reader.fields()) {
      const std::size_t position = reading.columns.size();
      reading.columns.push_back(kIgnored);
      if (field.blank()) continue;
      reading.filled = position + 1;
      if (position < width_ && vocabulary_.value_of(static_cast<Column>(position), field.text)) {
        ++reading.values;
      }
      const auto named = vocabulary_.columns_named(field.text);
      const auto free = std::ranges::find_if(named, [&](Column column) { return !taken[column]; });
      if (free != named.end()) {
        taken[*free] = true;
        reading.columns.back() = *free;
        ++reading.names;
      } else if (!reading.first_unknown) {
        reading.first_unknown = position;
      }
    }
    return reading;
  }

  // An unknown name beside a missing one is more likely misspelt than extra.
  [[nodiscard]] bool is_header(const Reading& reading) const {
    return reading.names == width_ || (reading.names > 0 && !reading.first_unknown);
  }

  // Other tools make up their own names for a model that has none.
  [[nodiscard]] bool is_foreign_header(const Reading& reading) const {
    if (reading.filled != width_ || !has_numbered_names()) return false;
    if (reading.names == 0) return reading.values == 0;
    for (std::size_t position = 0; position < width_; ++position) {
      // p0, p1, … names the columns one place off.
      if (reading.columns[position] != static_cast<Column>(position) - 1) return false;
    }
    return true;
  }

  [[nodiscard]] bool has_numbered_names() const {
    for (std::size_t column = 0; column < width_; ++column) {
      const std::string_view name = model_.parameters[column].name;
      if (name.empty() || name.substr(1) != std::to_string(column + 1)) return false;
    }
    return true;
  }

  [[nodiscard]] ArrayLayout by_position(char separator, std::size_t first_row) const {
    std::vector<Column> columns(width_);
    std::iota(columns.begin(), columns.end(), 0);
    return {.separator = separator, .first_row = first_row, .columns = std::move(columns)};
  }

  [[nodiscard]] ArrayLayout by_name(const Reading& header) const {
    ArrayLayout layout{
        .separator = header.separator, .first_row = header.end, .columns = header.columns};
    layout.columns.resize(header.filled);
    RecordReader reader(text_, header.separator, header.start);
    reader.next();
    for (std::size_t position = 0; position < header.filled; ++position) {
      if (header.columns[position] != kIgnored) continue;
      const Field& field = reader.fields()[position];
      refuse_if_repeated(field);
      layout.warnings.push_back(
          fmt::format("{}: column {}, {}, is no parameter and is ignored",
                      to_string({.file = text_.name(), .line = reader.line()}), position + 1,
                      excerpt(field.text)));
    }
    return layout;
  }

  void refuse_if_repeated(const Field& unmatched) const {
    if (vocabulary_.columns_named(unmatched.text).empty()) return;
    text_.fail(unmatched.offset, fmt::format("the header names {} twice", excerpt(unmatched.text)));
  }

  [[noreturn]] void refuse_header(const Reading& header) const {
    RecordReader reader(text_, header.separator, header.start);
    reader.next();
    const Field& field = reader.fields()[header.first_unknown.value_or(0)];
    refuse_if_repeated(field);
    Column absent = 0;
    while (std::ranges::count(header.columns, absent) > 0) ++absent;
    text_.fail(field.offset,
               fmt::format("expected {}a parameter's name such as {}, found {}",
                           header.names == 0 ? "a value, or " : "",
                           excerpt(model_.parameters[absent].name), excerpt(field.text)));
  }

  const Model& model_;
  const Vocabulary& vocabulary_;
  const Text& text_;
  std::size_t width_;
};

}  // namespace

ArrayLayout find_layout(const Model& model, const Vocabulary& vocabulary, const Text& text) {
  return LayoutFinder(model, vocabulary, text).find();
}

}  // namespace tway::formats
