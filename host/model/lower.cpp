// The one place where parameter-level features become terms, hidden columns and constraints.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "tway/model.hpp"

namespace tway {
namespace {

// The engine takes one pass for each term, so a job with more would never end.
constexpr std::size_t kMostTerms = 100'000;

void add_term(std::vector<Term>& terms, Term term) {
  if (terms.size() == kMostTerms) {
    throw Error(Error::Kind::kTooLarge,
                fmt::format("the sub-models and negative values make more than {} kinds of tuple; "
                            "lower the strength",
                            kMostTerms));
  }
  terms.push_back(std::move(term));
}

std::vector<Column> inputs_of(const Model& model) {
  std::vector<Column> inputs;
  for (Column column = 0; column < std::ssize(model.parameters); ++column) {
    if (!model.parameters[column].is_result) inputs.push_back(column);
  }
  return inputs;
}

/// The inputs that are in no sub-model.
std::vector<Column> loose_inputs(const Model& model) {
  std::set<Column> grouped;
  for (const SubModel& group : model.sub_models) {
    grouped.insert(group.columns.begin(), group.columns.end());
  }
  std::vector<Column> loose = inputs_of(model);
  std::erase_if(loose, [&](Column column) { return grouped.contains(column); });
  return loose;
}

Column add_hidden(Model& model, std::string name, std::vector<Condition> cases) {
  model.hidden.push_back({.name = std::move(name), .cases = std::move(cases)});
  return model.column_count() - 1;
}

/// Narrows a term to the rows in which a hidden column has one value.
void pin(Term& term, const Model& model, Cell cell) {
  term.factors.push_back({.columns = {cell.column}, .strength = 1});
  for (Value value = 0; value < model.value_count(cell.column); ++value) {
    if (value != cell.value) term.unwanted.push_back({.column = cell.column, .value = value});
  }
}

std::vector<Term> terms_for_orders(const Model& model) {
  const int usual = strength_of(model);
  const auto order_of = [&](Column column) {
    return model.parameters[column].order.value_or(usual);
  };
  std::vector<Column> columns = inputs_of(model);
  std::vector<Term> terms;
  for (int covered = 0; std::ssize(columns) > covered;) {
    const int least = order_of(std::ranges::min(columns, {}, order_of));
    covered = std::min(least, static_cast<int>(columns.size()));
    if (covered > 0) terms.push_back({.factors = {{.columns = columns, .strength = covered}}});
    std::erase_if(columns, [&](Column column) { return order_of(column) == least; });
  }
  return terms;
}

/// Lists the tuples that take at most one column from each sub-model.
class CrossTerms {
 public:
  CrossTerms(const Model& model, std::vector<Term>& terms)
      : groups_(model.sub_models),
        loose_(loose_inputs(model)),
        memberships_(model.parameters.size()),
        terms_(terms) {
    for (const SubModel& group : groups_) {
      for (const Column column : group.columns) ++memberships_[column];
    }
  }

  /// Adds the terms that extend `factors` by `picks` columns of loose inputs and later sub-models.
  void extend(const std::vector<Factor>& factors, std::size_t first_group, int picks) {
    if (picks > std::ssize(loose_) + std::ssize(groups_) - static_cast<int>(first_group)) return;
    if (picks <= std::ssize(loose_)) {
      Term term{.factors = factors};
      if (picks > 0) term.factors.push_back({.columns = loose_, .strength = picks});
      if (!term.factors.empty()) add_term(terms_, std::move(term));
    }
    for (std::size_t group = first_group; picks > 0 && group < groups_.size(); ++group) {
      for (std::vector<Column>& columns : choices_in(groups_[group], factors)) {
        std::vector<Factor> longer = factors;
        longer.push_back({.columns = std::move(columns), .strength = 1});
        extend(longer, group + 1, picks - 1);
      }
    }
  }

 private:
  // Factors may not overlap, so a column that sub-models share is a choice of its own.
  [[nodiscard]] std::vector<std::vector<Column>> choices_in(
      const SubModel& group, const std::vector<Factor>& factors) const {
    std::vector<std::vector<Column>> choices;
    std::vector<Column> own;
    for (const Column column : group.columns) {
      const auto takes_it = [&](const Factor& factor) { return factor.columns.front() == column; };
      if (memberships_[column] == 1) {
        own.push_back(column);
      } else if (std::ranges::none_of(factors, takes_it)) {
        choices.push_back({column});
      }
    }
    if (!own.empty()) choices.push_back(std::move(own));
    return choices;
  }

  const std::vector<SubModel>& groups_;
  std::vector<Column> loose_;
  std::vector<int> memberships_;
  std::vector<Term>& terms_;
};

std::vector<Term> terms_for_sub_models(const Model& model) {
  std::vector<Term> terms;
  const std::vector<SubModel> groups = groups_of(model);
  for (std::size_t group = 0; group < model.sub_models.size(); ++group) {
    const auto& [columns, strength] = groups[group];
    terms.push_back({.factors = {{.columns = columns, .strength = *strength}}});
  }
  CrossTerms(model, terms).extend({}, 0, strength_of(model));
  return terms;
}

/// A parameter that does not apply has not left its base.
std::vector<Value> base_values(const Parameter& parameter) {
  std::vector<Value> base;
  std::optional<Value> first;
  for (Value value = 0; value < std::ssize(parameter.values); ++value) {
    const ValueTraits& traits = parameter.traits_of(value);
    if (traits.base) base.push_back(value);
    const bool absent = parameter.applies && value == parameter.applies->absent;
    if (!first && !traits.negative && !absent) first = value;
  }
  if (base.empty() && first) base.push_back(*first);
  if (parameter.applies && std::ranges::count(base, parameter.applies->absent) == 0) {
    base.push_back(parameter.applies->absent);
  }
  return base;
}

// Exactly one cell is off its base when the first such cell is also the last.
std::vector<Term> terms_for_base_choice(Model& model) {
  const std::vector<Column> inputs = inputs_of(model);
  const auto count = static_cast<Value>(inputs.size());
  std::vector<Condition> off_base(inputs.size());
  std::ranges::transform(inputs, off_base.begin(), [&](Column column) {
    return !is_in(column, base_values(model.parameters[column]));
  });
  const Column first = add_hidden(model, "first off base", off_base);
  const Column last = add_hidden(model, "last off base", {off_base.rbegin(), off_base.rend()});

  const Term each_value{.factors = {{.columns = inputs, .strength = 1}}};
  std::vector<Term> terms = {each_value};
  pin(terms.back(), model, {.column = first, .value = count});
  for (Value place = 0; place < count; ++place) {
    Term term{.factors = {{.columns = {inputs[place]}, .strength = 1}}};
    pin(term, model, {.column = first, .value = place});
    pin(term, model, {.column = last, .value = count - 1 - place});
    terms.push_back(std::move(term));
  }
  // Without constraints, the terms above hold every value already.
  const bool has_conditional = std::ranges::any_of(
      model.parameters, [](const Parameter& of) { return of.applies.has_value(); });
  if (has_conditional || !model.constraints.empty() || !model.predicates.empty())
    terms.push_back(each_value);
  return terms;
}

void lower_applicability(Model& model) {
  for (Column column = 0; column < std::ssize(model.parameters); ++column) {
    Parameter& parameter = model.parameters[column];
    if (!parameter.applies) continue;
    auto& [when, absent, location] = *parameter.applies;
    const std::string place = location.line == 0 ? "" : " at " + to_string(location);
    model.constraints.push_back(
        {.condition = iff(std::move(when), !is(column, absent)),
         .location = location,
         .name = fmt::format("the rule for when '{}' applies{}", parameter.name, place)});
    for (Term& term : model.terms) term.unwanted.push_back({.column = column, .value = absent});
    parameter.applies.reset();
  }
}

/// The tuples of `ordinary`, but with a negative value of one column of one factor.
Term with_negative(const Model& model, Term ordinary, std::size_t factor, Column column) {
  std::erase(ordinary.factors[factor].columns, column);
  if (--ordinary.factors[factor].strength == 0) {
    ordinary.factors.erase(ordinary.factors.begin() + static_cast<std::ptrdiff_t>(factor));
  }
  ordinary.factors.push_back({.columns = {column}, .strength = 1});
  for (Value value = 0; value < model.value_count(column); ++value) {
    if (model.parameters[column].traits_of(value).negative) continue;
    ordinary.unwanted.push_back({.column = column, .value = value});
  }
  return ordinary;
}

// The hidden column names the negative cell, where a yes or no would do for the terms. That way
// every forbidden tuple is a pair, and the constraints grow with the columns, not their square.
void lower_negatives(Model& model) {
  std::vector<Cell> negatives;
  std::set<Column> columns;
  std::vector<Condition> cases;
  for (const Column column : inputs_of(model)) {
    std::vector<Value> values = model.parameters[column].negative_values();
    if (values.empty()) continue;
    for (const Value value : values) negatives.push_back({.column = column, .value = value});
    columns.insert(column);
    cases.push_back(is_in(column, std::move(values)));
  }
  if (cases.empty()) return;
  const auto none = static_cast<Value>(cases.size());
  const Column which = add_hidden(model, "negative", cases);
  for (Value place = 1; place < none; ++place) {
    model.constraints.push_back({.condition = implies(cases[place], is(which, place)),
                                 .name = "the rule of one negative value to a row"});
  }

  std::vector<Term> terms;
  const auto add_without_negatives = [&](Term term, std::optional<Column> except) {
    std::ranges::copy_if(negatives, std::back_inserter(term.unwanted),
                         [&](Cell cell) { return cell.column != except; });
    add_term(terms, std::move(term));
  };
  for (const Term& term : model.terms) {
    add_without_negatives(term, std::nullopt);
    pin(terms.back(), model, {.column = which, .value = none});
    for (std::size_t factor = 0; factor < term.factors.size(); ++factor) {
      for (const Column column : term.factors[factor].columns) {
        if (!columns.contains(column)) continue;
        add_without_negatives(with_negative(model, term, factor, column), column);
      }
    }
  }
  model.terms = std::move(terms);
}

}  // namespace

int max_strength(const Model& model) {
  return static_cast<int>(model.sub_models.size() + loose_inputs(model).size());
}

int strength_of(const Model& model) {
  return model.strength ? *model.strength : std::min(2, max_strength(model));
}

std::vector<SubModel> groups_of(const Model& model) {
  std::vector<SubModel> groups = model.sub_models;
  for (SubModel& group : groups) {
    const auto size = static_cast<int>(group.columns.size());
    if (!group.strength) group.strength = std::clamp(model.strength.value_or(2), 1, size);
  }
  for (const Column column : loose_inputs(model)) {
    groups.push_back({.columns = {column}, .strength = 1});
  }
  return groups;
}

bool is_plain(const Model& model) {
  return model.sub_models.empty() && !model.base_choice &&
         std::ranges::none_of(model.parameters, [](const Parameter& parameter) {
           return parameter.order || parameter.is_result || parameter.applies ||
                  std::ranges::any_of(parameter.traits, &ValueTraits::negative);
         });
}

Model lowered(const Model& model) {
  Model plain = model;
  if (is_plain(model)) return plain;
  plain.terms = model.base_choice          ? terms_for_base_choice(plain)
                : model.sub_models.empty() ? terms_for_orders(model)
                                           : terms_for_sub_models(model);
  plain.terms.insert(plain.terms.end(), model.terms.begin(), model.terms.end());
  plain.strength = 0;
  plain.base_choice = false;
  plain.sub_models.clear();
  lower_applicability(plain);
  lower_negatives(plain);
  for (Parameter& parameter : plain.parameters) {
    parameter.order.reset();
    parameter.is_result = false;
    for (ValueTraits& traits : parameter.traits) traits.negative = false;
  }
  return plain;
}

}  // namespace tway
