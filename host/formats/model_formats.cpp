#include "formats/model_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>
#include <system_error>
#include <utility>

#include "formats/model_writer.hpp"
#include "formats/pict.hpp"

namespace tway {
namespace formats {
namespace {

struct Entry {
  std::optional<ModelFormat> format;  ///< unset if it cannot be written
  std::string_view name;
  std::array<std::string_view, 2> extensions;
  bool keeps_strength;
  bool (*recognises)(const Text&);
  /// The result so far has the model's own path, unless it came from elsewhere.
  Model (*read)(const Text&, LoadedModel&);
  WrittenModel (*write)(const Model&);
};

template <Model (*Read)(const Text&)>
Model read_alone(const Text& text, LoadedModel& /*loaded*/) {
  return Read(text);
}

template <Model (*Read)(const Text&, std::vector<std::string>&)>
Model read_and_warn(const Text& text, LoadedModel& loaded) {
  return Read(text, loaded.warnings);
}

Model read_casa_and_neighbour(const Text& model, LoadedModel& loaded) {
  Source constraints;
  if (!loaded.files.empty()) {
    const auto path = std::filesystem::path(loaded.files.front()).replace_extension(".constraints");
    // Only a file that is known to be absent may be passed over. Reading reports anything else.
    std::error_code ignored;
    if (symlink_status(path, ignored).type() != std::filesystem::file_type::not_found) {
      constraints = read_source(path.string());
      loaded.files.push_back(path.string());
    }
  }
  return read_casa(model, Text(std::move(constraints)));
}

WrittenModel pict_text(const Model& model) {
  std::ostringstream out;
  write_pict(out, model);
  return {.text = std::move(out).str()};
}

// PICT comes last: it has no mark of its own, and reads whatever the others do not.
constexpr auto kFormats = std::to_array<Entry>({
    {ModelFormat::kJson,
     "json",
     {".json"},
     true,
     looks_like_json_model,
     read_alone<read_json_model>,
     write_json_model},
    {ModelFormat::kActsXml,
     "acts-xml",
     {".xml"},
     true,
     looks_like_acts_xml,
     read_and_warn<read_acts_xml>,
     write_acts_xml},
    {ModelFormat::kCtwedge,
     "ctwedge",
     {".ctw", ".ctwedge"},
     false,
     looks_like_ctwedge,
     read_alone<read_ctwedge>,
     write_ctwedge},
    {ModelFormat::kDimacs,
     "dimacs",
     {".cnf", ".dimacs"},
     false,
     looks_like_dimacs,
     read_alone<read_dimacs>,
     write_dimacs},
    {ModelFormat::kActs,
     "acts",
     {".acts"},
     true,
     looks_like_acts,
     read_and_warn<read_acts>,
     write_acts},
    {ModelFormat::kCasa,
     "casa",
     {".model", ".citmodel"},
     true,
     looks_like_casa,
     read_casa_and_neighbour,
     write_casa},
    {std::nullopt, "levels", {}, false, looks_like_levels, read_alone<read_levels>, nullptr},
    {ModelFormat::kPict,
     "pict",
     {".pict"},
     false,
     [](const Text&) { return false; },
     [](const Text& text, LoadedModel& loaded) { return read_pict(text, {}, loaded.warnings); },
     pict_text},
});

const Entry* entry_for_file(const std::string& path) {
  const std::string extension = extension_of(path);
  for (const Entry& entry : kFormats) {
    if (!extension.empty() && std::ranges::count(entry.extensions, extension) > 0) return &entry;
  }
  return nullptr;
}

const Entry& format_of(const Text& text) {
  const auto refuse = [&](const char* message) {
    return Error(Error::Kind::kBadInput, message, {.file = text.name()});
  };
  if (extension_of(text.name()) == ".constraints") {
    throw refuse("expected a model; give the .model file, which picks up these constraints");
  }
  if (trimmed(text.view()).empty()) throw refuse("expected a model, found nothing");
  for (const Entry& entry : kFormats) {
    if (entry.recognises(text)) return entry;
  }
  // A damaged file gets the more exact message of the reader that its name points to. People call
  // PICT files .model too, and those have the colons that CASA never does.
  const Entry* named = entry_for_file(text.name());
  const bool has_colon = text.view().find(':') != std::string_view::npos;
  if (named == nullptr || (named->format == ModelFormat::kCasa && has_colon))
    return kFormats.back();
  return *named;
}

LoadedModel read_any(const Text& text, std::vector<std::string> files) {
  LoadedModel loaded{.model = {}, .files = std::move(files)};
  loaded.model = format_of(text).read(text, loaded);
  return loaded;
}

}  // namespace

bool is_level_spec(const std::string& argument) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(argument, ignored)) return false;
  const std::string_view spec = trimmed(argument);
  if (spec.empty() || spec.find('/') != std::string_view::npos) return false;
  return spec.find('^') != std::string_view::npos ||
         (is_digit(spec.front()) && spec.find('.') == std::string_view::npos);
}

void check_limits(std::int64_t columns, std::int64_t values, const Location& location) {
  if (columns <= limits::kColumns && values <= limits::kValues) return;
  throw Error(Error::Kind::kTooLarge,
              fmt::format("this makes {} columns and {} values; the limits are {} and {}", columns,
                          values, limits::kColumns, limits::kValues),
              location);
}

}  // namespace formats

LoadedModel parse_model(Source source) {
  return formats::read_any(formats::Text(std::move(source)), {});
}

LoadedModel load_model(const std::string& path_or_spec, const std::string& encoding) {
  if (formats::is_level_spec(path_or_spec)) {
    return {.model = parse_levels({.bytes = path_or_spec, .name = "<level spec>"}), .files = {}};
  }
  std::vector<std::string> files(path_or_spec == "-" ? 0 : 1, path_or_spec);
  return formats::read_any(formats::Text(read_source(path_or_spec, encoding)), std::move(files));
}

std::vector<std::string_view> model_format_names() {
  std::vector<std::string_view> names;
  for (const formats::Entry& entry : formats::kFormats) {
    if (entry.format) names.push_back(entry.name);
  }
  std::ranges::sort(names);
  return names;
}

std::optional<ModelFormat> model_format_named(std::string_view name) {
  const auto found = std::ranges::find(formats::kFormats, name, &formats::Entry::name);
  return found == formats::kFormats.end() ? std::nullopt : found->format;
}

std::optional<ModelFormat> model_format_of_file(const std::string& path) {
  const formats::Entry* entry = formats::entry_for_file(path);
  return entry == nullptr ? std::nullopt : entry->format;
}

WrittenModel write_model(const Model& model, ModelFormat format) {
  validate(model);
  const formats::Entry& entry =
      *std::ranges::find(formats::kFormats, std::optional(format), &formats::Entry::format);
  WrittenModel written = entry.write(model);
  if (format == ModelFormat::kPict &&
      &formats::format_of(formats::Text({written.text})) != &entry) {
    formats::refuse_to_write("PICT", "names that make the file look like another format");
  }
  if (!entry.keeps_strength && strength_of(model) != std::min(2, max_strength(model))) {
    written.warnings.push_back(
        fmt::format("this format has no strength; ask for {} when generating", *model.strength));
  }
  return written;
}

}  // namespace tway
