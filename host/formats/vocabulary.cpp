#include "formats/vocabulary.hpp"

#include "formats/text.hpp"

namespace tway::formats {
namespace {

// Undoes what spreadsheets and data frames do to a cell: another letter case, no-break spaces
// around it, and "1.0" for "1".
std::string loose_form(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  while (text.starts_with(kNoBreakSpace)) text.remove_prefix(kNoBreakSpace.size());
  while (text.ends_with(kNoBreakSpace)) text.remove_suffix(kNoBreakSpace.size());
  text = trimmed(text);
  const std::size_t point = text.find('.');
  if (point != std::string_view::npos && consists_of(text.substr(0, point), kDigits) &&
      consists_of(text.substr(point + 1), "0")) {
    text = text.substr(0, point);
  }
  return ascii_lowercase(text);
}

}  // namespace

Vocabulary::Vocabulary(const Model& model) {
  for (Column column = 0; column < std::ssize(model.parameters); ++column) {
    const Parameter& parameter = model.parameters[column];
    exact_names_[parameter.name].push_back(column);
    loose_names_[loose_form(parameter.name)].push_back(column);
    if (column == 0 || parameter.values != model.parameters[column - 1].values) {
      domains_.push_back(index_values(parameter.values));
    }
    domain_of_.push_back(domains_.size() - 1);
  }
}

Vocabulary::Values Vocabulary::index_values(const std::vector<std::string>& names) {
  Values values;
  for (Value value = 0; value < std::ssize(names); ++value) {
    values.exact.emplace(names[value], value);
    const auto [entry, is_new] = values.loose.emplace(loose_form(names[value]), value);
    if (!is_new) entry->second.reset();
  }
  // SAT-based samplers write Booleans as digits.
  if (names.size() == 2 && values.loose.contains("false") && values.loose.contains("true")) {
    values.loose.emplace("0", values.loose.at("false"));
    values.loose.emplace("1", values.loose.at("true"));
  }
  values.exact.emplace("*", kUnset);
  values.exact.emplace("", kUnset);
  return values;
}

std::span<const Column> Vocabulary::columns_named(std::string_view name) const {
  if (const auto exact = exact_names_.find(name); exact != exact_names_.end()) return exact->second;
  const auto loose = loose_names_.find(loose_form(name));
  return loose == loose_names_.end() ? std::span<const Column>() : loose->second;
}

std::optional<Value> Vocabulary::value_of(Column column, std::string_view text) const {
  const Values& values = domains_[domain_of_[column]];
  if (const auto exact = values.exact.find(text); exact != values.exact.end()) return exact->second;
  const auto loose = values.loose.find(loose_form(text));
  return loose == values.loose.end() ? std::nullopt : loose->second;
}

}  // namespace tway::formats
