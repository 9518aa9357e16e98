// Writes our JSON form with one parameter, constraint or row to a line, as a person would.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/model_formats.hpp"
#include "formats/model_writer.hpp"

namespace tway::formats {
namespace {

using Texts = std::vector<std::string>;

std::string string_text(const std::string& text) {
  try {
    return nlohmann::json(text).dump();
  } catch (const nlohmann::json::type_error&) {
    refuse_to_write("JSON", fmt::format("{}, which is not UTF-8", excerpt(text)));
  }
}

Texts each(const auto& items, const auto& text_of) {
  Texts texts;
  for (const auto& item : items) texts.push_back(text_of(item));
  return texts;
}

std::string array(const Texts& items) { return fmt::format("[{}]", fmt::join(items, ", ")); }

class Object {
 public:
  Object& add(const std::string& key, const std::string& value) {
    members_.push_back(fmt::format("{}: {}", string_text(key), value));
    return *this;
  }
  void add_flag(const char* key, bool is_set) {
    if (is_set) add(key, "true");
  }
  void add_count(const char* key, std::optional<int> count) {
    if (count) add(key, std::to_string(*count));
  }
  void add_lines(const char* key, const Texts& items) {
    if (!items.empty()) add(key, fmt::format("[\n    {}\n  ]", fmt::join(items, ",\n    ")));
  }

  [[nodiscard]] std::string line() const {
    return fmt::format("{{{}}}", fmt::join(members_, ", "));
  }
  [[nodiscard]] std::string document() const {
    return fmt::format("{{\n  {}\n}}\n", fmt::join(members_, ",\n  "));
  }

 private:
  Texts members_;
};

class JsonWriter {
 public:
  explicit JsonWriter(const Model& model) : model_(model), writer_(model, Notation::kJson) {}

  std::string document() {
    const auto texts = [this](const auto& items) {
      return each(items, [this](const auto& item) { return this->text_of(item); });
    };
    Object root;
    root.add_count("version", kJsonModelVersion);
    root.add_count("strength", model_.strength);
    root.add_flag("base_choice", model_.base_choice);
    const auto has_negatives = [](const Parameter& one) { return !one.negative_values().empty(); };
    if (!model_.negative_prefix.empty() && std::ranges::any_of(model_.parameters, has_negatives)) {
      root.add("negative_prefix", string_text(model_.negative_prefix));
    }
    root.add_lines("parameters", texts(model_.parameters));
    root.add_lines("hidden", texts(model_.hidden));
    root.add_lines("constraints", texts(model_.constraints));
    root.add_lines("cover", texts(model_.terms));
    root.add_lines("sub_models", texts(model_.sub_models));
    root.add_lines("include", texts(model_.required));
    return root.document();
  }

 private:
  [[nodiscard]] std::string name(Column column) const {
    return string_text(model_.column_name(column));
  }

  [[nodiscard]] std::string scalar(Cell cell) const {
    if (writer_.type_of(cell.column) == Symbol::Type::kNumber) return writer_.literal(cell);
    const std::string& text = model_.parameters[cell.column].values[cell.value];
    const auto integer = parse_integer(text);
    const bool is_bare =
        text == "true" || text == "false" || (integer && std::to_string(*integer) == text);
    return is_bare ? text : string_text(text);
  }

  [[nodiscard]] std::string value(Cell cell) const {
    const ValueTraits& traits = model_.parameters[cell.column].traits_of(cell.value);
    if (traits == ValueTraits{}) return scalar(cell);
    Object object;
    object.add("value", scalar(cell));
    if (!traits.aliases.empty()) object.add("aliases", array(each(traits.aliases, string_text)));
    if (traits.weight != 1) object.add("weight", std::to_string(traits.weight));
    object.add_flag("negative", traits.negative);
    object.add_flag("base", traits.base);
    return object.line();
  }

  [[nodiscard]] Object group(const std::vector<Column>& columns,
                             std::optional<int> strength) const {
    Object object;
    object.add("parameters", array(each(columns, [&](Column column) { return name(column); })));
    object.add_count("strength", strength);
    return object;
  }

  std::string text_of(const Condition& condition) {
    return string_text(writer_.text_of(condition));
  }

  std::string text_of(const Parameter& parameter) {
    constexpr std::size_t kLongestList = 10;
    const auto column = static_cast<Column>(&parameter - model_.parameters.data());
    Object object;
    object.add("name", name(column));
    const auto step = writer_.range_of(column);
    if (step && parameter.traits.empty() && parameter.values.size() > kLongestList) {
      Object range;
      range.add("from", parameter.values.front()).add("to", parameter.values.back());
      object.add("range", range.add("step", std::to_string(*step)).line());
    } else {
      Texts values;
      for (Value at = 0; at < std::ssize(parameter.values); ++at)
        values.push_back(value({column, at}));
      object.add("values", array(values));
    }
    object.add_count("order", parameter.order);
    object.add_flag("result", parameter.is_result);
    if (parameter.applies) {
      Object applies;
      applies.add("when", text_of(parameter.applies->when));
      applies.add("otherwise", scalar({column, parameter.applies->absent}));
      object.add("applies", applies.line());
    }
    return object.line();
  }

  std::string text_of(const HiddenColumn& hidden) {
    const Texts cases = each(hidden.cases, [&](const Condition& one) { return text_of(one); });
    return Object().add("name", string_text(hidden.name)).add("cases", array(cases)).line();
  }

  std::string text_of(const Constraint& constraint) {
    std::string rule = text_of(constraint.condition);
    if (constraint.name.empty()) return rule;
    return Object().add("name", string_text(constraint.name)).add("rule", rule).line();
  }

  [[nodiscard]] std::string text_of(const Term& term) const {
    const auto factor = [&](const Factor& one) { return group(one.columns, one.strength).line(); };
    const auto cell = [&](Cell one) {
      return Object().add("parameter", name(one.column)).add("value", scalar(one)).line();
    };
    Object object = term.factors.size() == 1
                        ? group(term.factors[0].columns, term.factors[0].strength)
                        : Object().add("factors", array(each(term.factors, factor)));
    if (!term.unwanted.empty()) object.add("without", array(each(term.unwanted, cell)));
    return object.line();
  }

  [[nodiscard]] std::string text_of(const SubModel& sub_model) const {
    return group(sub_model.columns, sub_model.strength).line();
  }

  [[nodiscard]] std::string text_of(Row row) const {
    Object object;
    for (Column column = 0; column < std::ssize(row); ++column) {
      if (row[column] != kUnset)
        object.add(model_.column_name(column), scalar({column, row[column]}));
    }
    return object.line();
  }

  const Model& model_;
  ModelWriter writer_;
};

}  // namespace

WrittenModel write_json_model(const Model& model) {
  if (!model.predicates.empty()) refuse_to_write("JSON", "constraints that are written as code");
  return {.text = JsonWriter(model).document()};
}

}  // namespace tway::formats
