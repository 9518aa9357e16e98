#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/array_layout.hpp"
#include "formats/array_readers.hpp"
#include "formats/csv.hpp"
#include "formats/spelling.hpp"
#include "tway/formats.hpp"

namespace tway {
namespace formats {
namespace {

std::string some_values(const Parameter& parameter) {
  constexpr std::size_t kMostListed = 6;
  std::string list;
  for (std::size_t value = 0; value < parameter.values.size(); ++value) {
    if (value == kMostListed) return list + ", ...";
    list += (value == 0 ? "" : ", ") + excerpt(parameter.values[value]);
  }
  return list;
}

// Blank fields past the last column come from a separator at the end of each line.
void check_width(const Text& text, const std::vector<Field>& fields, std::size_t width) {
  std::size_t found = fields.size();
  while (found > width && fields[found - 1].blank()) --found;
  if (found == width) return;
  text.fail(fields[std::min(width, found - 1)].offset,
            fmt::format("expected {} cells in this row, found {}", width, found));
}

void read_separated_rows(RowCollector& rows) {
  const ArrayLayout layout = find_layout(rows.model(), rows.vocabulary(), rows.text());
  for (const std::string& warning : layout.warnings) rows.warn(warning);
  for (RecordReader reader(rows.text(), layout.separator, layout.first_row); reader.next();) {
    check_width(rows.text(), reader.fields(), layout.columns.size());
    for (std::size_t position = 0; position < layout.columns.size(); ++position) {
      const Column column = layout.columns[position];
      const Field& field = reader.fields()[position];
      if (column != kIgnored) rows.set(column, field.text, field.offset, field.quoted);
    }
    rows.end_row(reader.line());
  }
}

}  // namespace

RowCollector::RowCollector(const Model& model, const Text& text)
    : model_(model),
      text_(text),
      vocabulary_(model),
      row_(model.parameters.size(), kUnset),
      named_(row_.size()) {}

void RowCollector::set(Column column, std::string_view cell, std::size_t offset, bool was_quoted) {
  std::optional<Value> value = vocabulary_.value_of(column, cell);
  // PICT never quotes, so there the quotes belong to the value.
  if (!value && was_quoted) value = vocabulary_.value_of(column, csv_quoted(cell));
  if (!value) {
    const Parameter& parameter = model_.parameters[column];
    text_.fail(offset, fmt::format("expected a value of {} ({}), found {}{}",
                                   excerpt(parameter.name), some_values(parameter), excerpt(cell),
                                   suggestion(cell, parameter.values)));
  }
  row_[column] = *value;
}

void RowCollector::set_named(std::string_view name, std::optional<std::string_view> cell,
                             std::size_t offset) {
  const auto columns = vocabulary_.columns_named(name);
  if (columns.empty()) {
    unknown_.emplace_back(name, offset);
    return;
  }
  const auto column = std::ranges::find_if(columns, [&](Column at) { return !named_[at]; });
  if (column == columns.end())
    text_.fail(offset, fmt::format("this row names {} twice", excerpt(name)));
  named_[*column] = true;
  if (cell) set(*column, *cell, offset);
}

// An unknown name beside a missing one is more likely misspelt than extra.
void RowCollector::check_unknown_names() {
  std::vector<std::string> missing;
  for (Column column = 0; column < std::ssize(named_); ++column) {
    if (!named_[column]) missing.push_back(model_.column_name(column));
  }
  for (const auto& [name, offset] : std::exchange(unknown_, {})) {
    if (!missing.empty()) {
      text_.fail(offset,
                 fmt::format("expected a parameter's name such as {}, found {}{}",
                             excerpt(missing.front()), excerpt(name), suggestion(name, missing)));
    }
    if (!ignored_.insert(name).second) continue;
    warn(fmt::format("{}: {} is no parameter and is ignored", text_.name(), excerpt(name)));
  }
}

void RowCollector::end_row(int line) {
  if (!unknown_.empty()) check_unknown_names();
  parsed_.rows.push_back(row_);
  parsed_.lines.push_back(line);
  std::ranges::fill(row_, kUnset);
  named_.assign(named_.size(), false);
}

}  // namespace formats

ParsedArray parse_array(const Model& model, Source table) {
  if (model.parameters.empty()) throw Error(Error::Kind::kBadInput, "the model has no parameters");
  const formats::Text text(std::move(table));
  formats::RowCollector rows(model, text);
  if (!read_json_rows(rows) && !read_markdown_rows(rows) && !read_acts_rows(rows) &&
      !read_casa_rows(rows)) {
    formats::read_separated_rows(rows);
  }
  return rows.take();
}

}  // namespace tway
