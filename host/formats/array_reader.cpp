#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/array_layout.hpp"
#include "formats/csv.hpp"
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

ParsedArray read_rows(const Model& model, const Text& text) {
  const Vocabulary vocabulary(model);
  ArrayLayout layout = find_layout(model, vocabulary, text);
  ParsedArray parsed{.rows = {}, .lines = {}, .warnings = std::move(layout.warnings)};
  std::vector<Value> row(model.parameters.size(), kUnset);
  for (RecordReader reader(text, layout.separator, layout.first_row); reader.next();) {
    check_width(text, reader.fields(), layout.columns.size());
    for (std::size_t position = 0; position < layout.columns.size(); ++position) {
      const Column column = layout.columns[position];
      if (column == kIgnored) continue;
      const Field& field = reader.fields()[position];
      const std::optional<Value> value = vocabulary.value_of(column, field.text);
      if (!value) {
        const Parameter& parameter = model.parameters[column];
        text.fail(field.offset,
                  fmt::format("expected a value of {} ({}), found {}", excerpt(parameter.name),
                              some_values(parameter), excerpt(field.text)));
      }
      row[column] = *value;
    }
    parsed.rows.push_back(row);
    parsed.lines.push_back(reader.line());
  }
  return parsed;
}

}  // namespace
}  // namespace formats

ParsedArray parse_array(const Model& model, Source table) {
  if (model.parameters.empty()) throw Error(Error::Kind::kBadInput, "the model has no parameters");
  return formats::read_rows(model, formats::Text(std::move(table)));
}

}  // namespace tway
