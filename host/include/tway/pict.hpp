// Microsoft PICT's model language and seed files. docs/pict.md has the language.
#pragma once

#include <iosfwd>
#include <string>

#include "tway/formats.hpp"

namespace tway {

/// What PICT's options /d, /a, /n and /c change. Each text is one character.
struct PictSyntax {
  std::string value_separator = ",";
  std::string alias_separator = "|";
  std::string negative_prefix = "~";
  bool case_sensitive = false;
};

/// A mistake among a model's constraints, for which PICT has an exit status of its own.
class PictConstraintError : public Error {
 public:
  explicit PictConstraintError(const Error& cause) : Error(cause) {}
};

LoadedModel parse_pict(Source model, const PictSyntax& syntax = {});

/// Reads a seed file as PICT does: an unknown name or value is a warning and a free cell. Repeated
/// rows, and partial rows that another row holds, are left out.
ParsedArray parse_pict_seeds(const Model& model, Source seeds, const PictSyntax& syntax = {});

/// Throws `Error`, with the reason, if PICT's language cannot say what the model does.
void write_pict(std::ostream& out, const Model& model);

}  // namespace tway
