#include "formats/model_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <system_error>
#include <utility>

namespace tway {
namespace formats {
namespace {

/// The paths read so far: the model's own, unless it came from standard input.
using Files = std::vector<std::string>;

struct ModelFormat {
  bool (*recognises)(const Text&);
  std::array<std::string_view, 2> extensions;
  Model (*read)(const Text&, Files&);
};

Model read_casa_and_neighbour(const Text& model, Files& files) {
  Source constraints;
  if (!files.empty()) {
    const auto path = std::filesystem::path(files.front()).replace_extension(".constraints");
    // Only a file that is known to be absent may be passed over. Reading reports anything else.
    std::error_code ignored;
    if (symlink_status(path, ignored).type() != std::filesystem::file_type::not_found) {
      constraints = read_source(path.string());
      files.push_back(path.string());
    }
  }
  return read_casa(model, Text(std::move(constraints)));
}

constexpr std::array kModelFormats = {
    ModelFormat{.recognises = looks_like_dimacs,
                .extensions = {".cnf", ".dimacs"},
                .read = [](const Text& text, Files&) { return read_dimacs(text); }},
    ModelFormat{.recognises = looks_like_casa,
                .extensions = {".model", ".citmodel"},
                .read = read_casa_and_neighbour},
    ModelFormat{.recognises = looks_like_levels,
                .extensions = {},
                .read = [](const Text& text, Files&) { return read_levels(text); }},
};

const ModelFormat& format_of(const Text& text) {
  const auto refuse = [&](const char* message) {
    return Error(Error::Kind::kBadInput, message, {.file = text.name()});
  };
  const std::string extension = extension_of(text.name());
  if (extension == ".constraints") {
    throw refuse("expected a model; give the .model file, which picks up these constraints");
  }
  if (trimmed(text.view()).empty()) throw refuse("expected a model, found nothing");
  for (const ModelFormat& format : kModelFormats) {
    if (format.recognises(text)) return format;
  }
  // A damaged file gets the more exact message of the reader that its name points to.
  for (const ModelFormat& format : kModelFormats) {
    if (!extension.empty() && std::ranges::count(format.extensions, extension) > 0) return format;
  }
  throw refuse("expected a CASA model, DIMACS CNF or a level spec such as 3^20 2^5");
}

// Errs towards a level spec, so that a mistyped one is not reported as a missing file.
bool is_level_spec(const std::string& argument) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(argument, ignored)) return false;
  const std::string_view spec = trimmed(argument);
  if (spec.empty() || spec.find('/') != std::string_view::npos) return false;
  return spec.find('^') != std::string_view::npos ||
         (is_digit(spec.front()) && spec.find('.') == std::string_view::npos);
}

}  // namespace

void check_limits(std::int64_t columns, std::int64_t values, const Location& location) {
  if (columns <= limits::kColumns && values <= limits::kValues) return;
  throw Error(Error::Kind::kTooLarge,
              fmt::format("this makes {} columns and {} values; the limits are {} and {}", columns,
                          values, limits::kColumns, limits::kValues),
              location);
}

}  // namespace formats

LoadedModel load_model(const std::string& path_or_spec, const std::string& encoding) {
  LoadedModel loaded;
  if (formats::is_level_spec(path_or_spec)) {
    loaded.model = parse_levels({.bytes = path_or_spec, .name = "<level spec>"});
    return loaded;
  }
  const formats::Text text(read_source(path_or_spec, encoding));
  if (path_or_spec != "-") loaded.files.push_back(path_or_spec);
  loaded.model = formats::format_of(text).read(text, loaded.files);
  return loaded;
}

}  // namespace tway
