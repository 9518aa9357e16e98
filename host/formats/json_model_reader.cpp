// Our own JSON form of a model. docs/json-models.md describes it.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>

#include "formats/json_text.hpp"
#include "formats/model_draft.hpp"
#include "formats/model_formats.hpp"

namespace tway::formats {
namespace {

using Keys = std::vector<std::string>;

constexpr auto kLeast = std::numeric_limits<std::int64_t>::min();
constexpr auto kMost = std::numeric_limits<std::int64_t>::max();

class JsonReader {
 public:
  explicit JsonReader(const Text& text) : text_(text), draft_(text, Notation::kJson) {}

  Model read(const Json& root) {
    if (root.is_object()) check_version(need(root, "version"));
    require_keys(root, {"version", "description", "strength", "parameters", "hidden", "constraints",
                        "cover", "sub_models", "base_choice", "negative_prefix", "include"});
    Model& model = draft_.model();
    need(root, "parameters");
    for (const Json& parameter : list(root, "parameters")) read_parameter(parameter);
    for (const Json& hidden : list(root, "hidden")) {
      require_keys(hidden, {"name", "cases"});
      draft_.add_hidden(string(need(hidden, "name")), list(hidden, "cases").size());
    }
    read_definitions(root);
    for (const Json& constraint : list(root, "constraints")) read_constraint(constraint);
    for (const Json& term : list(root, "cover")) read_term(term);
    for (const Json& group : list(root, "sub_models")) read_sub_model(group);
    for (const Json& row : list(root, "include")) read_row(row);
    model.strength = count(root, "strength", model.terms.empty() ? 1 : 0);
    model.base_choice = flag(root, "base_choice");
    if (root.contains("negative_prefix"))
      model.negative_prefix = string(root["negative_prefix"]).text;
    return draft_.finish();
  }

 private:
  // The library's start of a string is wrong if it has escapes, but its end is right.
  [[nodiscard]] std::size_t offset_of(const Json& node) const {
    const std::string_view source = text_.view();
    if (!node.is_string()) return std::min(node.start_pos(), source.size());
    std::size_t at = node.end_pos() - 1;
    do {
      at = source.rfind('"', at - 1);
    } while (at > 0 && source[at - 1] == '\\');
    return at;
  }

  [[noreturn]] void fail(const Json& at, const std::string& message) const {
    text_.fail(offset_of(at), message);
  }

  void expect(bool fits, const Json& node, const char* what) const {
    if (!fits) fail(node, fmt::format("expected {}, found a JSON {}", what, node.type_name()));
  }

  void check_version(const Json& version) const {
    if (version.is_number_integer() && version.get<std::int64_t>() == kJsonModelVersion) return;
    fail(version, fmt::format("expected version {}, as a whole number; this tway reads no other",
                              kJsonModelVersion));
  }

  void require_keys(const Json& object, const Keys& keys) const {
    expect(object.is_object(), object, "an object");
    for (auto member = object.begin(); member != object.end(); ++member) {
      if (std::ranges::count(keys, member.key()) > 0) continue;
      fail(*member,
           fmt::format("unknown key {}{}", excerpt(member.key()), suggestion(member.key(), keys)));
    }
  }

  const Json& need(const Json& object, const char* key) const {
    if (!object.contains(key)) fail(object, fmt::format("this object needs the key \"{}\"", key));
    return object[key];
  }

  [[nodiscard]] std::span<const Json> list(const Json& object, const char* key) const {
    if (!object.contains(key)) return {};
    expect(object[key].is_array(), object[key], "an array");
    return object[key].get_ref<const Json::array_t&>();
  }

  [[nodiscard]] bool flag(const Json& object, const char* key) const {
    if (!object.contains(key)) return false;
    expect(object[key].is_boolean(), object[key], "true or false");
    return object[key].get<bool>();
  }

  [[nodiscard]] std::optional<int> count(const Json& object, const char* key, int least) const {
    if (!object.contains(key)) return std::nullopt;
    return draft_.integer(scalar(object[key]), "a whole number", least,
                          std::numeric_limits<int>::max());
  }

  [[nodiscard]] Word string(const Json& node) const {
    expect(node.is_string(), node, "a string");
    return scalar(node);
  }

  // A number keeps its spelling, so 1.10 stays 1.10.
  [[nodiscard]] Word scalar(const Json& node) const {
    expect(node.is_primitive() && !node.is_null(), node, "a string, a number, true or false");
    const std::size_t offset = offset_of(node);
    if (node.is_string()) return {.text = node.get_ref<const std::string&>(), .offset = offset};
    return {.text = text_.view().substr(offset, node.end_pos() - offset), .offset = offset};
  }

  [[nodiscard]] Snippet snippet(const Json& node) const {
    const Word source = string(node);
    Snippet result{.source = source.text, .places = {source.offset + 1}};
    const std::string_view file = text_.view();
    for (std::size_t at = source.offset + 1; result.places.size() <= source.text.size();) {
      const std::size_t length = file[at] != '\\' ? 1 : file[at + 1] == 'u' ? 6 : 2;
      at = std::min(at + length, node.end_pos() - 1);
      result.places.push_back(at);
    }
    return result;
  }

  void read_parameter(const Json& node) {
    require_keys(node, {"name", "description", "values", "range", "order", "result", "applies"});
    const auto is_number = [&](const Json& value) {
      return (value.is_object() ? need(value, "value") : value).is_number();
    };
    const bool is_numeric =
        !node.contains("applies") && std::ranges::all_of(list(node, "values"), is_number);
    Parameter& parameter = draft_.add_parameter(
        string(need(node, "name")), is_numeric ? Symbol::Type::kNumber : Symbol::Type::kText);
    parameter.order = count(node, "order", 1);
    parameter.is_result = flag(node, "result");
    if (node.contains("values") == node.contains("range")) {
      fail(node, R"(a parameter needs either "values" or "range")");
    }
    for (const Json& value : list(node, "values")) read_value(value);
    if (node.contains("range")) read_range(node["range"]);
    if (!node.contains("applies")) return;
    const Json& applies = node["applies"];
    require_keys(applies, {"when", "otherwise"});
    const Word label = applies.contains("otherwise") ? scalar(applies["otherwise"])
                                                     : Word{"N/A", offset_of(applies)};
    const auto absent = std::ranges::find(parameter.values, label.text) - parameter.values.begin();
    if (absent == std::ssize(parameter.values)) draft_.add_value(label);
    parameter.applies = {.when = {},
                         .absent = static_cast<Value>(absent),
                         .location = draft_.locate(offset_of(need(applies, "when")))};
  }

  void read_value(const Json& node) {
    if (!node.is_object()) {
      draft_.add_value(scalar(node));
      return;
    }
    require_keys(node, {"value", "aliases", "weight", "negative", "base"});
    ValueTraits traits{.negative = flag(node, "negative"), .base = flag(node, "base")};
    for (const Json& alias : list(node, "aliases")) traits.aliases.emplace_back(scalar(alias).text);
    if (node.contains("weight")) {
      traits.weight = draft_.integer(scalar(node["weight"]), "a weight", 1,
                                     std::numeric_limits<std::uint32_t>::max());
    }
    draft_.add_value(scalar(need(node, "value")), traits);
  }

  void read_range(const Json& node) {
    require_keys(node, {"from", "to", "step"});
    const auto first = draft_.integer(scalar(need(node, "from")), "an integer", kLeast, kMost);
    const auto last = draft_.integer(scalar(need(node, "to")), "an integer", kLeast, kMost);
    const auto step =
        node.contains("step") ? draft_.integer(scalar(node["step"]), "a step", 1, kMost) : 1;
    draft_.add_range(first, last, step, offset_of(node));
  }

  /// The conditions within declarations, which had to wait for all the names.
  void read_definitions(const Json& root) {
    Model& model = draft_.model();
    Column column = 0;
    for (const Json& node : list(root, "parameters")) {
      auto& applies = model.parameters[column++].applies;
      if (applies) applies->when = draft_.condition(snippet(node["applies"]["when"]));
    }
    for (const Json& node : list(root, "hidden")) {
      auto holding = model.hidden[column - model.parameters.size()].cases.begin();
      for (const Json& each : list(node, "cases")) {
        *holding = draft_.condition(snippet(each));
        const std::vector<Column> used = columns_of(*holding++);
        if (!used.empty() && used.back() >= column) {
          fail(each, "a case may use only parameters and earlier hidden columns");
        }
      }
      ++column;
    }
  }

  void read_constraint(const Json& node) {
    if (node.is_object()) require_keys(node, {"rule", "name"});
    draft_.add_constraint(snippet(node.is_object() ? need(node, "rule") : node));
    if (node.contains("name")) draft_.model().constraints.back().name = string(node["name"]).text;
  }

  Factor read_factor(const Json& node, Word strength) {
    std::vector<Word> names;
    for (const Json& name : list(node, "parameters")) names.push_back(string(name));
    return draft_.factor(names, strength);
  }

  void read_term(const Json& node) {
    const bool is_product = node.contains("factors");
    require_keys(
        node, is_product ? Keys{"factors", "without"} : Keys{"parameters", "strength", "without"});
    Term term;
    for (const Json& factor : is_product ? list(node, "factors") : std::span(&node, 1)) {
      if (is_product) require_keys(factor, {"parameters", "strength"});
      term.factors.push_back(read_factor(factor, scalar(need(factor, "strength"))));
    }
    if (term.factors.empty()) fail(node, "expected at least one factor");
    for (const Json& cell : list(node, "without")) {
      require_keys(cell, {"parameter", "value"});
      const Column column = draft_.column_named(string(need(cell, "parameter")));
      const Value value = draft_.value_named(column, scalar(need(cell, "value")));
      if (value == kUnset) fail(cell["value"], "expected a value of the parameter");
      term.unwanted.push_back({.column = column, .value = value});
    }
    draft_.model().terms.push_back(std::move(term));
  }

  void read_sub_model(const Json& node) {
    require_keys(node, {"parameters", "strength"});
    const bool has_strength = node.contains("strength");
    Factor factor =
        read_factor(node, has_strength ? scalar(node["strength"]) : Word{"1", offset_of(node)});
    draft_.model().sub_models.push_back(
        {.columns = std::move(factor.columns),
         .strength = has_strength ? std::optional(factor.strength) : std::nullopt});
  }

  void read_row(const Json& node) {
    expect(node.is_object(), node, "an object of names and values");
    std::vector<Word> names, cells;
    for (auto member = node.begin(); member != node.end(); ++member) {
      if (member->is_null()) continue;
      names.push_back({.text = member.key(), .offset = offset_of(*member)});
      cells.push_back(scalar(*member));
    }
    draft_.add_row(names.empty() ? std::vector<Column>() : draft_.header(names), cells,
                   offset_of(node));
  }

  const Text& text_;
  ModelDraft draft_;
};

}  // namespace

bool looks_like_json_model(const Text& text) {
  const std::string_view whole = trimmed(text.view());
  return whole.starts_with('{') && trimmed(whole.substr(1)).find_first_of("\"}") == 0;
}

Model read_json_model(const Text& text) { return JsonReader(text).read(parse_json(text)); }

}  // namespace tway::formats
