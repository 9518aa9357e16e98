// Models and arrays as text. Input is UTF-8, or UTF-16 with a byte order mark, with any line ends.
// Every reader throws `Error` with the file, line and column of what it cannot accept.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tway/array.hpp"
#include "tway/model.hpp"

namespace tway {

/// The contents of a file, and what to call it in messages.
struct Source {
  std::string bytes;
  std::string name{};
  /// What to read the bytes as if they are not UTF-8 and have no byte order mark: a name that
  /// `iconv` knows, such as "windows-1252". Unset makes that an error.
  std::string encoding{};
};

/// The most gibibytes of a file. A large feature model's array takes several.
inline constexpr std::size_t kMaxModelGibibytes = 1, kMaxArrayGibibytes = 8;

/// Reads a file, or standard input if the path is "-".
Source read_source(const std::string& path, const std::string& encoding = {},
                   std::size_t max_gibibytes = kMaxModelGibibytes);

/// Whether the bytes are not UTF-8 and have no byte order mark, so that `Source::encoding` counts.
bool needs_encoding(const Source& source);

/// A level spec: "3^20 2^5 4" is twenty columns of three values, five of two and one of four.
Model parse_levels(Source spec);
/// A CASA model and its constraints. An empty source has no constraints.
Model parse_casa(Source model, Source constraints = {});
/// DIMACS CNF. Each variable is a parameter with the values "false" and "true".
Model parse_dimacs(Source cnf);

struct LoadedModel {
  Model model;
  std::vector<std::string> files;  ///< the paths that were read
  std::vector<std::string> warnings{};
};

/// Reads a model in any format: PICT, ACTS text or XML, CTWedge, JSON, DIMACS, CASA or levels.
LoadedModel parse_model(Source source);

/// Reads a model in any format from a file, from standard input ("-"), or from the argument itself
/// if it is a level spec. The content decides the format, and failing that the extension. A CASA
/// model picks up the `.constraints` file beside it.
LoadedModel load_model(const std::string& path_or_spec, const std::string& encoding = {});

struct ParsedArray {
  Array rows;              ///< in the model's column order, with `kUnset` for a free cell
  std::vector<int> lines;  ///< where each row starts
  std::vector<std::string> warnings;
};

/// Reads rows in any `ArrayFormat`, or separated by semicolons or blanks. Names are matched in any
/// order; without them, cells are taken by position. `*` and an empty cell are `kUnset` unless the
/// parameter has such a value.
ParsedArray parse_array(const Model& model, Source table);

enum class ArrayFormat : std::uint8_t {
  kCsv,
  kTsv,
  kExcel,  ///< CSV in which no cell can run as a formula
  kJson,
  kJsonLines,
  kMarkdown,
  kActs,
  kCasa,
  kPict,  ///< tabs, and never a quote
  kPictJson,
};

std::vector<std::string_view> array_format_names();
std::optional<ArrayFormat> array_format_named(std::string_view name);
/// The format that a file's extension stands for, if any.
std::optional<ArrayFormat> array_format_of_file(const std::string& path);

/// The reverse, with its dot.
std::string_view extension_for(ArrayFormat format);

/// Writes `kUnset` as `*`, and a value's names in turn. The caller checks the stream's state.
void write_array(std::ostream& out, const Model& model, const Array& rows,
                 ArrayFormat format = ArrayFormat::kCsv);

}  // namespace tway
