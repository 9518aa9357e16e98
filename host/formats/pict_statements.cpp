// The meaning of PICT's constraints, where it goes beyond the resolver's: the functions, and
// parameters that do not always apply.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/pict.hpp"
#include "formats/spelling.hpp"

namespace tway::formats {
namespace {

using Kind = Syntax::Kind;

constexpr const char* kUsualAbsentLabel = "N/A";

Syntax resolved(Condition condition) {
  return {.kind = Kind::kResolved, .condition = std::move(condition)};
}

class StatementReader {
 public:
  StatementReader(const Text& text, const PictSyntax& syntax, Model& model,
                  std::vector<std::string>& warnings)
      : text_(text), lines_(text), syntax_(syntax), model_(model), warnings_(warnings) {}

  void read(std::vector<PictStatement> statements) {
    // Absent values come first, since any constraint may mention them.
    prepare_resolver();
    bool has_conditional = false;
    for (const PictStatement& statement : statements) {
      for (const Syntax& name : statement.conditional_parameters) {
        make_conditional(name, statement);
        has_conditional = true;
      }
    }
    if (has_conditional) prepare_resolver();

    for (PictStatement& statement : statements) {
      rewrite(statement.condition);
      Condition condition = resolver_->resolve(statement.condition);
      for (const Syntax& name : statement.conditional_parameters) {
        set_condition(name, condition);
      }
      if (!statement.conditional_parameters.empty()) continue;
      model_.constraints.push_back(
          {.condition = std::move(condition), .location = lines_.locate(statement.offset)});
    }
  }

 private:
  void prepare_resolver() {
    std::vector<Symbol> symbols(model_.parameters.size());
    std::ranges::transform(model_.parameters, symbols.begin(), pict_symbol);
    masked_.resize(symbols.size());
    std::ranges::transform(model_.parameters, masked_.begin(), absent_among_numbers);
    resolver_.emplace(
        std::move(symbols),
        Dialect{.locate = [this](std::size_t offset) { return lines_.locate(offset); },
                .fold = [this](std::string_view text) { return pict_key(text, syntax_); },
                .warn =
                    [this](const Location& at, const std::string& message) {
                      warnings_.push_back(fmt::format("{}: {}", to_string(at), message));
                    },
                .strict_types = true});
  }

  [[nodiscard]] Column column_of(const Syntax& name) const {
    return resolver_->column_named(name.text, name.offset);
  }

  void make_conditional(const Syntax& name, const PictStatement& statement) {
    Parameter& parameter = model_.parameters[column_of(name)];
    if (parameter.applies) {
      text_.fail(name.offset,
                 fmt::format("{} already has an APPLIES IF, on line {}", excerpt(parameter.name),
                             parameter.applies->location.line));
    }
    const std::string label = statement.absent_label.value_or(kUsualAbsentLabel);
    const auto key = [&](const std::string& value) { return pict_key(value, syntax_); };
    const auto absent = static_cast<Value>(std::ranges::find(parameter.values, key(label), key) -
                                           parameter.values.begin());
    if (absent == std::ssize(parameter.values)) {
      parameter.values.push_back(label);
      if (!parameter.traits.empty()) parameter.traits.emplace_back();
    }
    parameter.applies = {.when = {}, .absent = absent, .location = lines_.locate(statement.offset)};
  }

  void set_condition(const Syntax& name, const Condition& condition) {
    const Column column = column_of(name);
    if (std::ranges::binary_search(columns_of(condition), column)) {
      text_.fail(name.offset, fmt::format("whether {} applies cannot depend on its own value",
                                          excerpt(name.text)));
    }
    model_.parameters[column].applies->when = condition;
  }

  [[nodiscard]] Condition is_negative(const Syntax& call) const {
    if (!call.text.empty()) {
      const Column column = column_of(call);
      return is_in(column, model_.parameters[column].negative_values());
    }
    std::vector<Condition> cases;
    for (Column column = 0; column < std::ssize(model_.parameters); ++column) {
      std::vector<Value> negative = model_.parameters[column].negative_values();
      if (negative.empty() || model_.parameters[column].is_result) continue;
      cases.push_back(is_in(column, std::move(negative)));
    }
    return any_of(std::move(cases));
  }

  void rewrite(Syntax& node) const {
    if (node.kind == Kind::kResolved) node.condition = is_negative(node);
    for (Syntax& operand : node.operands) rewrite(operand);
    if (node.kind == Kind::kCompare || node.kind == Kind::kIn) mask_absent_numbers(node);
  }

  void list_presence(const Syntax& node, std::vector<Condition>& present) const {
    if (node.kind == Kind::kArithmetic) {
      for (const Syntax& operand : node.operands) list_presence(operand, present);
    }
    if (node.kind != Kind::kParameter) return;
    const Column column = column_of(node);
    if (masked_[column]) present.push_back(!is(column, *masked_[column]));
  }

  [[nodiscard]] bool tests_for_label(const Syntax& term) const {
    const Syntax& name = term.operands.front();
    const Syntax& label = term.operands.back();
    if (term.kind != Kind::kCompare || name.kind != Kind::kParameter ||
        label.kind != Kind::kString ||
        (term.relation != Relation::kEqual && term.relation != Relation::kNotEqual)) {
      return false;
    }
    const Column column = column_of(name);
    return pict_key(label.text, syntax_) ==
           pict_key(model_.parameters[column].values[*masked_[column]], syntax_);
  }

  // A number that is absent differs from every number, and meets no other test.
  void mask_absent_numbers(Syntax& term) const {
    std::vector<Condition> present;
    for (const Syntax& operand : term.operands) list_presence(operand, present);
    if (present.empty()) return;
    const bool differs = term.kind == Kind::kCompare && term.relation == Relation::kNotEqual;
    Condition all_present = all_of(std::move(present));
    if (tests_for_label(term)) {
      term = resolved(differs ? std::move(all_present) : !std::move(all_present));
      return;
    }
    Syntax masked{.kind = differs ? Kind::kImplies : Kind::kAnd, .offset = term.offset};
    masked.operands.push_back(resolved(std::move(all_present)));
    masked.operands.push_back(std::move(term));
    term = std::move(masked);
  }

  const Text& text_;
  LineIndex lines_;
  const PictSyntax& syntax_;
  Model& model_;
  std::vector<std::string>& warnings_;
  std::optional<Resolver> resolver_;
  std::vector<std::optional<Value>> masked_;
};

bool is_number(const std::string& text) { return parse_number(text).has_value(); }

}  // namespace

std::optional<Value> absent_among_numbers(const Parameter& parameter) {
  if (!parameter.applies || is_number(parameter.values[parameter.applies->absent])) {
    return std::nullopt;
  }
  const auto numbers = std::ranges::count_if(parameter.values, is_number);
  if (numbers == 0 || numbers + 1 < std::ssize(parameter.values)) return std::nullopt;
  return parameter.applies->absent;
}

Symbol pict_symbol(const Parameter& parameter) {
  Symbol symbol{.name = parameter.name, .values = parameter.values};
  if (const auto absent = absent_among_numbers(parameter)) {
    symbol.values[*absent] = parameter.values[*absent == 0 ? 1 : 0];
  }
  if (std::ranges::all_of(symbol.values, is_number)) symbol.type = Symbol::Type::kNumber;
  return symbol;
}

void add_pict_statements(std::vector<PictStatement> statements, const Text& text,
                         const PictSyntax& syntax, Model& model,
                         std::vector<std::string>& warnings) {
  StatementReader(text, syntax, model, warnings).read(std::move(statements));
}

}  // namespace tway::formats
