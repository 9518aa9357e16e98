// ACTS XML models.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "formats/acts.hpp"
#include "formats/model_draft.hpp"
#include "formats/model_formats.hpp"

namespace tway::formats {
namespace {

using Node = pugi::xml_node;

class XmlReader {
 public:
  explicit XmlReader(const Text& text)
      : text_(text), buffer_(text.view()), draft_(text, Notation::kActs) {}

  Model read(std::vector<std::string>& warnings) {
    // Parsed in place, every string starts where it did in the file.
    const pugi::xml_parse_result parsed = document_.load_buffer_inplace(
        buffer_.data(), buffer_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) {
      text_.fail(parsed.offset, fmt::format("bad XML: {}", ascii_lowercase(parsed.description())));
    }
    const std::vector<Node> systems = children(document_, {"System"});
    if (systems.size() > 1) text_.fail(offset_of(systems[1]), "expected only one <System>");
    const Node system = systems.at(0);
    require_children(system, {"Parameters", "OutputParameters", "Relations", "Constraints",
                              "Testset", "Header", "Stat-Data"});
    for (const Node node : listed(system, "Parameters", "Parameter")) read_parameter(node);
    for (const Node node : listed(system, "OutputParameters", "Parameter")) {
      read_parameter(node).is_result = true;
    }
    for (const Node node : listed(system, "Relations", "Relation")) read_relation(node);
    for (const Node node : listed(system, "Constraints", "Constraint")) read_constraint(node);
    const std::vector<Column> columns = draft_.header(cells_of(system.child("Header")));
    for (const Node node : listed(system, "Testset", "Testcase")) {
      draft_.add_row(columns, cells_of(node), offset_of(node));
    }
    return draft_.finish_without_invalid_rows(warnings);
  }

 private:
  // Of the '<' before an element's name.
  static std::size_t offset_of(Node node) {
    return std::max<std::ptrdiff_t>(node.offset_debug() - (node.type() == pugi::node_element), 0);
  }

  [[nodiscard]] Word word(const char* string, Node owner) const {
    const std::string_view text = trimmed(string);
    return {.text = text,
            .offset = text.empty() ? offset_of(owner)
                                   : static_cast<std::size_t>(text.data() - buffer_.data())};
  }

  [[nodiscard]] Word content(Node node) const { return word(node.child_value(), node); }

  [[nodiscard]] Word attribute(Node node, const char* name) const {
    if (node.attribute(name).empty()) {
      text_.fail(offset_of(node), fmt::format("<{}> needs the attribute '{}'", node.name(), name));
    }
    return word(node.attribute(name).value(), node);
  }

  // A misspelt element could hold constraints, so none is passed over.
  void require_children(Node parent, const std::vector<std::string>& names) const {
    for (const Node child : parent) {
      if (std::ranges::count(names, std::string_view(child.name())) > 0) continue;
      text_.fail(offset_of(child),
                 fmt::format("expected an element such as <{}>, found {}{}", names.front(),
                             excerpt(child.type() == pugi::node_element ? child.name()
                                                                        : trimmed(child.value())),
                             suggestion(child.name(), names)));
    }
  }

  [[nodiscard]] std::vector<Node> children(Node parent,
                                           const std::vector<std::string>& names) const {
    require_children(parent, names);
    return {parent.begin(), parent.end()};
  }

  [[nodiscard]] std::vector<Node> listed(Node parent, const char* list, const char* item) const {
    std::vector<Node> items;
    for (const Node each : parent.children(list)) {
      std::ranges::copy(children(each, {item}), std::back_inserter(items));
    }
    return items;
  }

  Parameter& read_parameter(Node node) {
    require_children(node, {"values", "basechoices", "invalidValues"});
    const auto type = draft_.integer(attribute(node, "type"), "a type", 0, kActsTypes.size() - 1);
    Parameter& parameter = draft_.add_parameter(attribute(node, "name"), kActsTypes.at(type).type);
    std::set<std::string_view> bases;
    for (const Node base : listed(node, "basechoices", "basechoice")) {
      if (!content(base).text.empty()) bases.insert(content(base).text);
    }
    const auto add = [&](Word value, bool negative) {
      draft_.add_value(value, {.negative = negative, .base = bases.erase(value.text) > 0});
    };
    for (const Node value : listed(node, "values", "value")) add(content(value), false);
    for (const Node value : children(node.child("invalidValues"), {"invalidValue", "value"})) {
      if (!content(value).text.empty()) add(content(value), true);
    }
    if (!bases.empty()) {
      text_.fail(offset_of(node), fmt::format("the base choice {} is not a value of {}",
                                              excerpt(*bases.begin()), excerpt(parameter.name)));
    }
    return parameter;
  }

  void read_relation(Node node) {
    std::vector<Word> names;
    for (const Node each : children(node, {"Parameter"})) names.push_back(attribute(each, "name"));
    Factor factor = draft_.factor(names, attribute(node, "Strength"));
    Model& model = draft_.model();
    if (node.attribute("Default").as_bool() && !model.strength) {
      model.strength = factor.strength;
    } else {
      model.terms.push_back({.factors = {std::move(factor)}});
    }
  }

  void read_constraint(Node node) {
    require_children(node, {"Parameters"});
    const Word source = attribute(node, "text");
    Snippet snippet{.source = source.text, .places = {source.offset}};
    const std::string_view file = text_.view();
    for (std::size_t at = source.offset; snippet.places.size() <= source.text.size();) {
      // An entity such as "&amp;" stands for one character.
      const std::size_t length =
          file.substr(at, 9).starts_with('&') ? file.substr(at, 9).find(';') + 1 : 0;
      at = std::min(at + std::max<std::size_t>(length, 1), file.size());
      snippet.places.push_back(at);
    }
    draft_.add_constraint(snippet);
  }

  // The first entry is the number of the row.
  [[nodiscard]] std::vector<Word> cells_of(Node row) const {
    std::vector<Word> cells;
    for (const Node value : children(row, {"Value"})) cells.push_back(content(value));
    if (!cells.empty()) cells.erase(cells.begin());
    return cells;
  }

  const Text& text_;
  std::string buffer_;
  pugi::xml_document document_;
  ModelDraft draft_;
};

void add_text(Node parent, const char* name, const std::string& text) {
  parent.append_child(name).text() = text.c_str();
}

void add_parameter(Node list, const ModelWriter& writer, Column column) {
  const Parameter& parameter = writer.model().parameters[column];
  Node node = list.append_child("Parameter");
  node.append_attribute("id") = column;
  node.append_attribute("name") = writer.name(column).c_str();
  node.append_attribute("type") = acts_type_of(writer, column);
  const Node valid = node.append_child("values");
  const Node bases = node.append_child("basechoices");
  const Node invalid = node.append_child("invalidValues");
  for (Value value = 0; value < std::ssize(parameter.values); ++value) {
    const ValueTraits& traits = parameter.traits_of(value);
    add_text(traits.negative ? invalid : valid, traits.negative ? "invalidValue" : "value",
             parameter.values[value]);
    if (traits.base) add_text(bases, "basechoice", parameter.values[value]);
  }
}

Node add_reference(Node parent, const Parameter& parameter) {
  Node node = parent.append_child("Parameter");
  node.append_attribute("name") = parameter.name.c_str();
  return node;
}

void add_relation(Node list, const Model& model, const Factor& factor, bool is_default) {
  Node node = list.append_child("Relation");
  node.append_attribute("Strength") = factor.strength;
  node.append_attribute("Default") = is_default;
  for (const Column column : factor.columns) {
    const Node reference = add_reference(node, model.parameters[column]);
    for (const auto& value : model.parameters[column].values) add_text(reference, "value", value);
  }
}

void add_rows(Node system, const Model& model) {
  Node rows = system.append_child("Testset");
  rows.append_attribute("doi") = strength_of(model);
  for (int number = 0; const Row row : model.required) {
    Node node = rows.append_child("Testcase");
    node.append_attribute("TCNo") = number++;
    add_text(node, "Value", std::to_string(number));
    for (std::size_t column = 0; column < row.size(); ++column) {
      add_text(node, "Value",
               row[column] == kUnset ? "*" : model.parameters[column].values[row[column]]);
    }
  }
  Node header = system.append_child("Header");
  header.append_child("Value");
  for (const Parameter& parameter : model.parameters) add_text(header, "Value", parameter.name);
}

}  // namespace

bool looks_like_acts_xml(const Text& text) {
  const std::string_view start = trimmed(text.view());
  return start.starts_with("<?xml") || start.starts_with("<!--") ||
         (start.starts_with("<System") && start.ends_with('>'));
}

Model read_acts_xml(const Text& text, std::vector<std::string>& warnings) {
  return XmlReader(text).read(warnings);
}

WrittenModel write_acts_xml(const Model& model) {
  require_acts_features(model, "ACTS XML", "\n\r");
  ModelWriter writer(model, Notation::kActs);
  pugi::xml_document document;
  Node system = document.append_child("System");
  system.append_attribute("name") = "System";
  const Node parameters = system.append_child("Parameters");
  Factor all{.columns = {}, .strength = strength_of(model)};
  for (Column column = 0; column < model.column_count(); ++column) {
    add_parameter(parameters, writer, all.columns.emplace_back(column));
  }
  system.append_child("OutputParameters");
  const Node relations = system.append_child("Relations");
  if (model.strength || !model.terms.empty()) add_relation(relations, model, all, true);
  for (const Term& term : model.terms) add_relation(relations, model, term.factors.front(), false);
  Node constraints = system.append_child("Constraints");
  for (const Constraint& constraint : model.constraints) {
    Node node = constraints.append_child("Constraint");
    node.append_attribute("text") = writer.text_of(constraint.condition).c_str();
    const Node mentioned = node.append_child("Parameters");
    for (const Column column : columns_of(constraint.condition)) {
      add_reference(mentioned, model.parameters[column]);
    }
  }
  if (!model.required.empty()) add_rows(system, model);
  std::ostringstream out;
  document.save(out, "  ");
  return {.text = std::move(out).str()};
}

}  // namespace tway::formats
