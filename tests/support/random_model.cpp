#include "tests/support/random_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "tests/support/brute_force.hpp"
#include "tests/support/random.hpp"

namespace tway::testing {
namespace {

constexpr int kMaxParameters = 8;
constexpr int kMaxCompleteRows = 2000;

std::vector<Value> random_sizes(Random& random) {
  std::vector<Value> sizes;
  int complete_rows = 1;
  for (int left = random.between(1, kMaxParameters); left > 0; --left) {
    const Value size = random.one_in(10) ? 1 : random.between(2, random.one_in(6) ? 9 : 3);
    if (complete_rows * size > kMaxCompleteRows) continue;
    complete_rows *= size;
    sizes.push_back(size);
  }
  return sizes;
}

// From one to `most` distinct columns, in any order.
std::vector<Column> random_columns(Random& random, const Model& model, int most) {
  std::vector<Column> columns(model.column_count());
  std::iota(columns.begin(), columns.end(), 0);
  random.shuffle(columns);
  columns.resize(random.between(1, std::min(most, model.column_count())));
  return columns;
}

Cell random_cell(Random& random, const Model& model) {
  const Column column = random.below(model.column_count());
  return {.column = column, .value = random.below(model.value_count(column))};
}

// Mostly small, so that sides are often equal; now and then at the edge of overflow.
std::int64_t random_number(Random& random) {
  if (!random.one_in(60)) return random.between(-4, 6);
  return random.one_in(2) ? std::numeric_limits<std::int64_t>::max() - random.below(2)
                          : std::numeric_limits<std::int64_t>::min() + random.below(2);
}

Expression random_expression(Random& random, const Model& model, int depth) {
  if (depth > 0 && random.one_in(2)) {
    const auto kind = static_cast<Expression::Kind>(random.between(
        static_cast<int>(Expression::Kind::kAdd), static_cast<int>(Expression::Kind::kRemainder)));
    Expression left = random_expression(random, model, depth - 1);
    return arithmetic(kind, std::move(left), random_expression(random, model, depth - 1));
  }
  if (random.one_in(4)) return constant(random_number(random));
  const Column column = random.below(model.column_count());
  std::vector<std::int64_t> numbers(model.value_count(column));
  for (std::int64_t& number : numbers) number = random_number(random);
  return number_in(column, std::move(numbers));
}

Condition random_comparison(Random& random, const Model& model) {
  const auto relation =
      static_cast<Relation>(random.between(0, static_cast<int>(Relation::kGreaterOrEqual)));
  Expression left = random_expression(random, model, 2);
  return compare(std::move(left), relation, random_expression(random, model, 1));
}

Condition random_set(Random& random, const Model& model) {
  const Column column = random.below(model.column_count());
  std::vector<Value> values(random.below(4));
  for (Value& value : values) value = random.below(model.value_count(column));
  return is_in(column, std::move(values));
}

Condition random_condition(Random& random, const Model& model, int depth) {
  if (random.one_in(12)) return random_comparison(random, model);
  if (random.one_in(12)) return random_set(random, model);
  if (depth > 0 && random.one_in(6)) {
    Condition left = random_condition(random, model, depth - 1);
    return iff(std::move(left), random_condition(random, model, depth - 1));
  }
  if (depth == 0 || random.one_in(5)) {
    const Cell cell = random_cell(random, model);
    return is(cell.column, cell.value);
  }
  if (random.one_in(3)) return !random_condition(random, model, depth - 1);
  std::vector<Condition> operands(random.one_in(12) ? random.below(2) : random.between(2, 3));
  for (Condition& operand : operands) operand = random_condition(random, model, depth - 1);
  return random.one_in(2) ? all_of(std::move(operands)) : any_of(std::move(operands));
}

Condition random_clause(Random& random, const Model& model) {
  std::vector<Condition> operands(random.one_in(10) ? 1 : random.between(2, 4));
  for (Condition& operand : operands) {
    operand = random_condition(random, model, 0);
    if (!random.one_in(4)) operand = !std::move(operand);
  }
  return any_of(std::move(operands));
}

Condition random_rule(Random& random, const Model& model) {
  if (!random.one_in(3)) return random_clause(random, model);
  Condition conclusion = random_condition(random, model, 3);
  if (random.one_in(4)) return conclusion;
  return implies(random_condition(random, model, 2), std::move(conclusion));
}

// Filling a cell in only raises the sum, so a refusal of a partial row holds for its completions.
Predicate bounded_sum(Random& random, const Model& model) {
  const std::vector<Column> columns = random_columns(random, model, kMaxParameters);
  int largest = 0;
  for (const Column column : columns) largest += model.value_count(column) - 1;
  const int bound = random.between(largest / 3, largest);
  const auto accepts = [bound](Row row) {
    int sum = 0;
    for (const Value value : row) sum += value == kUnset ? 0 : value;
    return sum <= bound;
  };
  return {.columns = columns,
          .accepts = accepts,
          .takes_partial_rows = true,
          .name = fmt::format("sum <= {}", bound)};
}

// The weights differ, so that arguments in the wrong order give wrong answers.
Predicate weighted_remainder(Random& random, const Model& model) {
  const int modulus = random.between(2, 5);
  const int refused = random.below(modulus);
  const auto accepts = [modulus, refused](Row row) {
    int sum = 0;
    int weight = 0;
    for (const Value value : row) {
      if (value == kUnset) throw std::logic_error("this predicate takes no partial rows");
      sum += ++weight * value;
    }
    return sum % modulus != refused;
  };
  return {.columns = random_columns(random, model, 4),
          .accepts = accepts,
          .name = fmt::format("(a + 2b + ...) % {} != {}", modulus, refused)};
}

Term random_term(Random& random, const Model& model) {
  Term term;
  for (const Column column : random_columns(random, model, kMaxParameters)) {
    if (term.factors.empty() || random.one_in(4)) term.factors.emplace_back();
    term.factors.back().columns.push_back(column);
  }
  for (Factor& factor : term.factors) {
    const auto most = std::ssize(factor.columns);
    factor.strength = random.between(1, random.one_in(3) ? most : (most + 1) / 2);
  }
  if (random.one_in(2)) term.unwanted.resize(random.between(1, 4));
  for (Cell& cell : term.unwanted) cell = random_cell(random, model);
  return term;
}

void add_hidden_columns(Random& random, Model& model) {
  for (int left = random.between(1, 2); left > 0; --left) {
    std::vector<Condition> cases(random.one_in(10) ? 0 : random.between(1, 3));
    for (Condition& condition : cases) condition = random_condition(random, model, 2);
    model.hidden.push_back(
        {.name = fmt::format("h{}", model.hidden.size() + 1), .cases = std::move(cases)});
  }
}

void add_constraints(Random& random, Model& model) {
  for (int left = random.between(1, model.column_count()); left > 0; --left) {
    model.constraints.push_back({.condition = random_rule(random, model)});
  }
}

void add_predicates(Random& random, Model& model) {
  for (int left = random.between(1, 2); left > 0; --left) {
    model.predicates.push_back(random.one_in(2) ? bounded_sum(random, model)
                                                : weighted_remainder(random, model));
  }
}

void add_terms(Random& random, Model& model) {
  for (int left = random.between(1, 4); left > 0; --left) {
    model.terms.push_back(random_term(random, model));
  }
  if (random.one_in(3)) model.strength = 0;
}

void add_required_rows(Random& random, Model& model) {
  const Array valid = valid_rows(model);
  if (valid.empty()) return;
  for (int left = random.between(1, 4); left > 0; --left) {
    const Row whole = valid[random.below(std::ssize(valid))];
    std::vector<Value> row(whole.begin(), whole.end());
    if (random.one_in(2)) {
      for (Value& value : row) value = random.one_in(2) ? kUnset : value;
    }
    model.required.push_back(row);
  }
}

}  // namespace

Model random_model(std::uint64_t seed) {
  Random random(seed);
  Model model = model_of_sizes(random_sizes(random));
  if (!random.one_in(6)) model.strength = random.between(1, model.column_count());
  if (random.one_in(3)) add_hidden_columns(random, model);
  if (!random.one_in(4)) add_constraints(random, model);
  if (random.one_in(4)) add_predicates(random, model);
  if (random.one_in(2)) add_terms(random, model);
  if (random.one_in(4)) add_required_rows(random, model);
  return model;
}

std::uint64_t models_to_try(std::uint64_t quick) {
  const char* const asked = std::getenv("TWAY_RANDOM_MODELS");
  return asked == nullptr ? quick : std::stoull(asked);
}

}  // namespace tway::testing
