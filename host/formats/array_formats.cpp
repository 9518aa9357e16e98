#include <algorithm>
#include <array>

#include "formats/array_writers.hpp"
#include "formats/text.hpp"
#include "tway/formats.hpp"

namespace tway {
namespace {

struct Writer {
  ArrayFormat format;
  std::string_view name;
  std::string_view extension;
  void (*write)(std::ostream&, const Model&, const Array&);
};

constexpr std::array<Writer, 10> kWriters = {{
    {ArrayFormat::kCsv, "csv", ".csv", formats::write_csv},
    {ArrayFormat::kTsv, "tsv", ".tsv", formats::write_tsv},
    {ArrayFormat::kExcel, "excel", "", formats::write_excel_csv},
    {ArrayFormat::kJson, "json", ".json", formats::write_json_array},
    {ArrayFormat::kJsonLines, "jsonl", ".jsonl", formats::write_json_lines},
    {ArrayFormat::kMarkdown, "markdown", ".md", formats::write_markdown},
    {ArrayFormat::kActs, "acts", "", formats::write_acts_array},
    {ArrayFormat::kCasa, "casa", "", formats::write_casa_array},
    {ArrayFormat::kPict, "pict", "", formats::write_pict_array},
    {ArrayFormat::kPictJson, "pict-json", "", formats::write_pict_json_array},
}};

std::optional<ArrayFormat> find_format(std::string_view Writer::* key, std::string_view wanted) {
  const auto* const found = std::ranges::find(kWriters, wanted, key);
  return wanted.empty() || found == kWriters.end() ? std::nullopt : std::optional(found->format);
}

}  // namespace

std::vector<std::string_view> array_format_names() {
  std::vector<std::string_view> names(kWriters.size());
  std::ranges::transform(kWriters, names.begin(), &Writer::name);
  return names;
}

std::optional<ArrayFormat> array_format_named(std::string_view name) {
  return find_format(&Writer::name, formats::ascii_lowercase(name));
}

std::optional<ArrayFormat> array_format_of_file(const std::string& path) {
  return find_format(&Writer::extension, formats::extension_of(path));
}

std::string_view extension_for(ArrayFormat format) {
  if (format == ArrayFormat::kExcel) return ".csv";
  const std::string_view own = std::ranges::find(kWriters, format, &Writer::format)->extension;
  return own.empty() ? ".txt" : own;
}

void write_array(std::ostream& out, const Model& model, const Array& rows, ArrayFormat format) {
  validate(model, rows);
  std::ranges::find(kWriters, format, &Writer::format)->write(out, model, rows);
}

}  // namespace tway
