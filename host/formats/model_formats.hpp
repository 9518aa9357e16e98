// Each model format has a quick test of whether a text looks like it, a reader and a writer.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/text.hpp"
#include "tway/convert.hpp"
#include "tway/model.hpp"

namespace tway::formats {

bool looks_like_levels(const Text& text);
Model read_levels(const Text& spec);

bool looks_like_casa(const Text& text);
Model read_casa(const Text& model, const Text& constraints);
WrittenModel write_casa(const Model& model);

bool looks_like_dimacs(const Text& text);
Model read_dimacs(const Text& cnf);
WrittenModel write_dimacs(const Model& model);

bool looks_like_acts(const Text& text);
Model read_acts(const Text& text, std::vector<std::string>& warnings);
WrittenModel write_acts(const Model& model);

bool looks_like_acts_xml(const Text& text);
Model read_acts_xml(const Text& text, std::vector<std::string>& warnings);
WrittenModel write_acts_xml(const Model& model);

bool looks_like_ctwedge(const Text& text);
Model read_ctwedge(const Text& text);
WrittenModel write_ctwedge(const Model& model);

inline constexpr int kJsonModelVersion = 1;
bool looks_like_json_model(const Text& text);
Model read_json_model(const Text& text);
WrittenModel write_json_model(const Model& model);

/// Throws if a model has grown past `tway::limits` at `location`. Call it before allocating.
void check_limits(std::int64_t columns, std::int64_t values, const Location& location);

/// Errs towards a level spec, so that a mistyped one is not reported as a missing file.
bool is_level_spec(const std::string& argument);

}  // namespace tway::formats
