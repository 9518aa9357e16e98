// What the parts of the PICT reader and writer share.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/resolver.hpp"
#include "formats/syntax.hpp"
#include "formats/text.hpp"
#include "tway/pict.hpp"

namespace tway::formats {

Model read_pict(const Text& text, const PictSyntax& syntax, std::vector<std::string>& warnings);

/// A constraint, or the condition under which some parameters apply.
struct PictStatement {
  std::size_t offset = 0;
  /// `IsNegative(name)` is a kResolved node whose `text` is the name and which is yet to be filled.
  Syntax condition{};
  std::vector<Syntax> conditional_parameters{};
  std::optional<std::string> absent_label{};
};

/// Parses the text from `offset` to its end.
std::vector<PictStatement> parse_pict_statements(const Text& text, std::size_t offset);

/// Gives the statements their meaning, and adds them to the model.
void add_pict_statements(std::vector<PictStatement> statements, const Text& text,
                         const PictSyntax& syntax, Model& model,
                         std::vector<std::string>& warnings);

/// A parameter is numeric if all its values are numbers, apart from the one for "does not apply".
/// That one then has a stand-in, which the caller must mask.
Symbol pict_symbol(const Parameter& parameter);
/// The value that has a stand-in, if one does.
std::optional<Value> absent_among_numbers(const Parameter& parameter);

/// The form in which names and values are compared.
std::string pict_key(std::string_view text, const PictSyntax& syntax);

/// Whether a trimmed line is to be passed over.
constexpr bool is_pict_comment(std::string_view line) {
  return line.empty() || line.starts_with('#') || line.starts_with("//");
}

}  // namespace tway::formats
