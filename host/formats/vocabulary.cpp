#include "formats/vocabulary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>

#include "formats/letter_case.hpp"
#include "formats/spelling.hpp"
#include "formats/text.hpp"

namespace tway::formats {
namespace {

// Undoes what spreadsheets and data frames do to a cell: another letter case, no-break spaces
// around it, an apostrophe before it, accents as characters of their own, and "1.0" or "1E+00"
// for "1".
std::string loose_form(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  while (text.starts_with(kNoBreakSpace)) text.remove_prefix(kNoBreakSpace.size());
  while (text.ends_with(kNoBreakSpace)) text.remove_suffix(kNoBreakSpace.size());
  if (text.starts_with('\'')) text.remove_prefix(1);
  text = trimmed(text);
  const std::size_t point = text.find('.');
  if (point != std::string_view::npos && consists_of(text.substr(0, point), kDigits) &&
      consists_of(text.substr(point + 1), "0")) {
    text = text.substr(0, point);
  }
  std::string upper = uppercase(composed(text));
  if (upper.find("E+") == std::string::npos) return upper;
  const std::optional<double> number = parse_number(upper);
  return number ? uppercase(fmt::to_string(*number)) : upper;
}

}  // namespace

std::vector<std::string_view> free_cell_marks(const Parameter& parameter) {
  std::vector<std::string_view> marks = {"*", ""};
  if (parameter.is_result) marks.insert(marks.begin(), "?");
  for (Value value = 0; value < std::ssize(parameter.values); ++value) {
    std::erase(marks, parameter.values[value]);
    for (const std::string& alias : parameter.traits_of(value).aliases) std::erase(marks, alias);
  }
  return marks;
}

std::vector<Value> first_value_numbers(const Model& model) {
  std::vector<Value> first(model.parameters.size());
  for (Column column = 1; column < std::ssize(first); ++column) {
    first[column] = first[column - 1] + model.value_count(column - 1);
  }
  return first;
}

Vocabulary::Vocabulary(const Model& model) {
  for (Column column = 0; column < std::ssize(model.parameters); ++column) {
    const Parameter& parameter = model.parameters[column];
    exact_names_[parameter.name].push_back(column);
    loose_names_[loose_form(parameter.name)].push_back(column);
    const auto spelling = [](const Parameter& of) {
      return std::tie(of.values, of.traits, of.is_result);
    };
    if (column == 0 || spelling(parameter) != spelling(model.parameters[column - 1])) {
      domains_.push_back(index_values(parameter, model.negative_prefix));
    }
    domain_of_.push_back(domains_.size() - 1);
  }
}

// Where two values share a spelling, the first to be entered keeps it: first names before aliases,
// and both before a negative value's name without its prefix.
Vocabulary::Values Vocabulary::index_values(const Parameter& parameter, const std::string& prefix) {
  Values values;
  const auto enter = [&](const std::string& name, Value value) {
    if (!values.exact.emplace(name, value).second) return;
    const auto [entry, is_new] = values.loose.emplace(loose_form(name), value);
    if (!is_new && entry->second != value) entry->second.reset();
  };
  for (const std::string& mark : {prefix, std::string()}) {
    const auto marked = [&](const std::string& name, Value value) {
      return parameter.traits_of(value).negative ? mark + name : name;
    };
    for (Value value = 0; value < std::ssize(parameter.values); ++value) {
      enter(marked(parameter.values[value], value), value);
    }
    for (Value value = 0; value < std::ssize(parameter.traits); ++value) {
      for (const std::string& alias : parameter.traits[value].aliases)
        enter(marked(alias, value), value);
    }
    if (parameter.traits.empty()) break;
  }
  // SAT-based samplers write Booleans as digits.
  if (parameter.values.size() == 2 && values.loose.contains("FALSE") &&
      values.loose.contains("TRUE")) {
    values.loose.emplace("0", values.loose.at("FALSE"));
    values.loose.emplace("1", values.loose.at("TRUE"));
  }
  for (const std::string_view mark : free_cell_marks(parameter)) values.exact.emplace(mark, kUnset);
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
  if (text.starts_with('\'')) {
    const auto guarded = values.exact.find(text.substr(1));
    if (guarded != values.exact.end()) return guarded->second;
  }
  const auto loose = values.loose.find(loose_form(text));
  return loose == values.loose.end() ? std::nullopt : loose->second;
}

}  // namespace tway::formats
