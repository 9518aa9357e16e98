// Sub-models, in three steps that each use the one engine.
// 1. Each sub-model is generated alone, with ordinary values, under all the constraints.
// 2. Its distinct rows become the values of one parameter of a compound model, which is generated.
// 3. Those rows are kept, and more are added for what the lowered model still misses: negative
//    values, other terms, and tuples that constraints across groups deny to the chosen settings.
#include <algorithm>
#include <chrono>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "generate/row_oracle.hpp"
#include "generate/steps.hpp"

namespace tway {
namespace {

using Values = std::vector<Value>;

/// The model's rules alone, with the negative values ruled out.
Model ordinary_rules(Model model) {
  model.sub_models.clear();
  model.terms.clear();
  model.required = {};
  model.strength = 0;
  for (Column column = 0; column < std::ssize(model.parameters); ++column) {
    Parameter& parameter = model.parameters[column];
    parameter.order.reset();
    const Values negative = parameter.negative_values();
    if (!negative.empty()) model.constraints.push_back({.condition = !is_in(column, negative)});
    for (ValueTraits& traits : parameter.traits) traits.negative = false;
  }
  return model;
}

/// For the steps that the limits on time and work do not apply to. Their rows then depend on the
/// options alone, so the work of step 2 repeats a timed run.
Options side_options(const Options& options) {
  return {.effort = options.effort.value_or(kDefaultEffort),
          .seed = options.seed,
          .threads = options.threads,
          .device = options.device,
          .memory = options.memory,
          .cancel = options.cancel};
}

Values only_columns(Row row, const std::vector<Column>& columns) {
  Values kept(row.size(), kUnset);
  for (const Column column : columns) kept[column] = row[column];
  return kept;
}

/// The settings that a sub-model may take, as rows in which the other columns are unset.
struct Settings {
  Array rows;
  Values of_seed;  ///< the setting that holds each seed, or `kUnset` if the seed leaves it open
};

Settings generate_settings(Model rules, const SubModel& group, const Array& seeds,
                           const Options& options) {
  rules.terms.push_back({.factors = {{.columns = group.columns, .strength = *group.strength}}});
  std::map<Values, Value> place_of;
  Values places;
  for (const Row seed : seeds) {
    const Values part = only_columns(seed, group.columns);
    if (std::ranges::count(part, kUnset) == std::ssize(part)) {
      places.push_back(kUnset);
      continue;
    }
    const auto [entry, is_new] = place_of.emplace(part, rules.required.size());
    if (is_new) rules.required.push_back(part);
    places.push_back(entry->second);
  }

  Settings settings;
  std::map<Values, Value> setting_of;
  Values of_row;
  for (const Result result = solve(rules, {}, options); const Row row : result.rows) {
    const auto [entry, is_new] =
        setting_of.emplace(only_columns(row, group.columns), settings.rows.size());
    if (is_new) settings.rows.push_back(entry->first);
    of_row.push_back(entry->second);
  }
  for (const Value place : places)
    settings.of_seed.push_back(place == kUnset ? kUnset : of_row[place]);
  return settings;
}

/// The inputs outside a group that share a constraint with it.
std::vector<Column> neighbours_of(const SubModel& group, const Model& plain, const Model& source) {
  const std::set<Column> inside(group.columns.begin(), group.columns.end());
  const auto is_inside = [&](Column column) { return inside.contains(column); };
  std::set<Column> neighbours;
  for (const Constraint& constraint : plain.constraints) {
    const std::vector<Column> columns = columns_of(constraint.condition);
    if (std::ranges::any_of(columns, is_inside)) neighbours.insert(columns.begin(), columns.end());
  }
  std::erase_if(neighbours, [&](Column column) {
    return is_inside(column) || column >= std::ssize(source.parameters) ||
           source.parameters[column].is_result;
  });
  return {neighbours.begin(), neighbours.end()};
}

/// Settings that suit every value of the neighbours leave less for step 3. But each extra setting
/// multiplies the rows, so they are taken only if they are no more.
Settings choose_settings(Model rules, const SubModel& group, std::vector<Column> neighbours,
                         const Array& seeds, const Options& options) {
  Settings alone = generate_settings(rules, group, seeds, options);
  if (neighbours.empty()) return alone;
  rules.terms = {{.factors = {{.columns = group.columns}, {.columns = std::move(neighbours)}}}};
  Settings suited = generate_settings(rules, group, seeds, options);
  return suited.rows.size() <= alone.rows.size() ? std::move(suited) : std::move(alone);
}

/// A model with one parameter for each sub-model, and the way back to the original's rows.
class Compound {
 public:
  Compound(const Model& source, const Model& rules, const Array& seeds, const Options& options)
      : width_(source.parameters.size()), owners_(source.column_count()), seeds_(seeds.size()) {
    const std::vector<SubModel> groups = groups_of(source);
    const Model plain = lowered(rules);
    for (const SubModel& group : std::span(groups).first(source.sub_models.size())) {
      add_group(group,
                choose_settings(rules, group, neighbours_of(group, plain, source), seeds, options));
    }
    std::vector<Cell> absent;
    for (Column column = 0; column < std::ssize(source.parameters); ++column) {
      if (owners_[column]) continue;
      const Column added = keep_column(column, source.value_count(column));
      const Parameter& original = source.parameters[column];
      model_.parameters.push_back(plain.parameters[column]);
      model_.parameters.back().is_result = original.is_result;
      if (original.applies) absent.push_back({.column = added, .value = original.applies->absent});
      for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
        seeds_[seed].push_back(seeds[seed][column]);
      }
    }
    add_rules(plain);
    model_.strength = strength_of(source);
    if (absent.empty()) return;
    model_.terms = goal_of(lowered(model_));
    model_.terms.front().unwanted = std::move(absent);
    model_.strength = 0;
  }

  [[nodiscard]] Model& model() { return model_; }
  [[nodiscard]] Row seed(std::size_t index) const { return seeds_[index]; }

  [[nodiscard]] Values expand(Row row) const {
    Values cells;
    for (std::size_t column = 0; column < width_; ++column) {
      cells.push_back(owners_[column]->values[row[owners_[column]->column]]);
    }
    return cells;
  }

 private:
  /// The column of the compound model that decides an original one, and what each value gives.
  struct Owner {
    Column column = 0;
    Values values{};

    [[nodiscard]] Expression number() const {
      return number_in(column, {values.begin(), values.end()});
    }
  };

  void add_group(const SubModel& group, const Settings& settings) {
    for (const Column column : group.columns) {
      Owner owner{.column = model_.column_count()};
      for (const Row row : settings.rows) owner.values.push_back(row[column]);
      if (owners_[column]) {
        model_.constraints.push_back(
            {.condition = compare(owners_[column]->number(), Relation::kEqual, owner.number())});
      } else {
        owners_[column] = std::move(owner);
      }
    }
    model_.parameters.push_back(
        {.name = "sub-model", .values = std::vector<std::string>(settings.rows.size())});
    for (std::size_t seed = 0; seed < seeds_.size(); ++seed) {
      seeds_[seed].push_back(settings.of_seed[seed]);
    }
  }

  Column keep_column(Column column, Value values) {
    Owner& owner = owners_[column].emplace(Owner{model_.column_count(), Values(values)});
    std::iota(owner.values.begin(), owner.values.end(), 0);
    return owner.column;
  }

  void add_rules(const Model& plain) {
    auto column = static_cast<Column>(width_);
    for (HiddenColumn hidden : plain.hidden) {
      for (Condition& holding : hidden.cases) translate(holding);
      keep_column(column, plain.value_count(column));
      model_.hidden.push_back(std::move(hidden));
      ++column;
    }
    for (Constraint constraint : plain.constraints) {
      translate(constraint.condition);
      model_.constraints.push_back(std::move(constraint));
    }
    for (const Predicate& predicate : plain.predicates) add_predicate(predicate);
  }

  void translate(Condition& condition) const {
    for (Condition& operand : condition.operands) translate(operand);
    for (Expression& side : condition.sides) translate(side);
    if (condition.kind == Condition::Kind::kIs) condition.values = {condition.cell.value};
    if (condition.kind != Condition::Kind::kIs && condition.kind != Condition::Kind::kIn) return;
    const Owner& owner = *owners_[condition.cell.column];
    Values settings;
    for (Value value = 0; value < std::ssize(owner.values); ++value) {
      if (std::ranges::binary_search(condition.values, owner.values[value])) {
        settings.push_back(value);
      }
    }
    condition = is_in(owner.column, std::move(settings));
  }

  void translate(Expression& expression) const {
    for (Expression& operand : expression.operands) translate(operand);
    if (expression.kind != Expression::Kind::kColumn) return;
    const Owner& owner = *owners_[expression.column];
    std::vector<std::int64_t> numbers(owner.values.size());
    std::ranges::transform(owner.values, numbers.begin(),
                           [&](Value value) { return expression.numbers[value]; });
    expression = number_in(owner.column, std::move(numbers));
  }

  void add_predicate(Predicate predicate) {
    std::vector<Column> columns;
    std::vector<Owner> arguments;  // with places among `columns` for columns
    for (const Column column : predicate.columns) {
      Owner& argument = arguments.emplace_back(*owners_[column]);
      const auto place = std::ranges::find(columns, argument.column) - columns.begin();
      if (place == std::ssize(columns)) columns.push_back(argument.column);
      argument.column = static_cast<Column>(place);
    }
    predicate.columns = std::move(columns);
    predicate.accepts = [arguments, accepts = predicate.accepts](Row row) {
      Values values;
      for (const Owner& argument : arguments) {
        const Value setting = row[argument.column];
        values.push_back(setting == kUnset ? kUnset : argument.values[setting]);
      }
      return accepts(values);
    };
    model_.predicates.push_back(std::move(predicate));
  }

  std::size_t width_;
  Model model_;
  std::vector<std::optional<Owner>> owners_;
  std::vector<Values> seeds_;
};

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Steps 1 and 2. The required rows come first; one that fits no settings is still as it was given.
Result combine_groups(const Model& model, Options options, const Stopwatch& clock) {
  const Model rules = ordinary_rules(model);
  Array seeds;
  std::vector<std::size_t> seed_places;
  if (!model.required.empty()) {
    const Model plain = lowered(rules);
    RowOracle oracle(plain);
    for (std::size_t row = 0; row < model.required.size(); ++row) {
      if (!oracle.admits(model.required[row])) continue;
      seeds.push_back(model.required[row]);
      seed_places.push_back(row);
    }
  }

  Compound compound(model, rules, seeds, side_options(options));
  std::vector<std::size_t> places;
  if (!seeds.empty()) {
    const Model plain = lowered(compound.model());
    RowOracle oracle(plain);
    for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
      if (!oracle.admits(compound.seed(seed))) continue;
      compound.model().required.push_back(compound.seed(seed));
      places.push_back(seed_places[seed]);
    }
  }

  const double spent = clock.seconds();
  if (options.seconds > spent) {
    *options.seconds -= spent;
  } else if (options.seconds > 0) {
    // The settings took all the time, which must not cost the caller the array.
    options.seconds.reset();
    options.work = 0;
  }
  if (options.max_rows) {
    *options.max_rows -= std::min(*options.max_rows, model.required.size() - places.size());
  }
  options.mark_free_cells = false;
  Result result = options.max_rows == 0 ? Result() : solve(compound.model(), {}, options);
  result.stats.first_seconds += spent;

  Array rows = model.required;
  for (std::size_t row = 0; row < result.rows.size(); ++row) {
    const Values cells = compound.expand(result.rows[row]);
    if (row < places.size()) {
      std::ranges::copy(cells, rows.edit(places[row]).begin());
    } else {
      rows.push_back(cells);
    }
  }
  result.rows = std::move(rows);
  return result;
}

/// Step 3.
Result add_missing_rows(const Model& model, const Array& rows, Options options) {
  Model keeping = model;
  keeping.required = rows;
  const std::optional<int> effort = std::exchange(options.effort, 0);
  Result first = solve(keeping, {}, options);
  if (first.rows.size() == rows.size() || effort == 0) return first;
  options.effort = effort;
  // At strength 1 no settings have to meet, so the rows may still change.
  return strength_of(model) == 1 ? solve(model, rows, options) : solve(keeping, {}, options);
}

}  // namespace

Result solve_with_sub_models(const Model& model, const Options& options) {
  const Stopwatch clock;
  Result result;
  try {
    result = combine_groups(model, options, clock);
  } catch (const Error& error) {
    // The settings chosen may not fit together. Step 3 fails too if the model itself is at fault.
    if (error.kind() != Error::Kind::kNoValidRow) throw;
    result.rows = model.required;
  }

  // There is an array to finish by now, so a cancellation only cuts the effort.
  Options last = side_options(options);
  last.cancel = nullptr;
  last.max_rows = options.max_rows;
  last.mark_free_cells = options.mark_free_cells;
  if (result.stop == Result::Stop::kCancelled) last.effort = 0;
  Result whole = add_missing_rows(model, result.rows, last);

  result.complete &= whole.complete;
  result.rows = std::move(whole.rows);
  result.stats.first_rows = std::max(result.stats.first_rows, result.rows.size());
  // Other settings might allow fewer rows, so only the lowered model gives a true bound.
  result.stats.lower_bound = describe(model).lower_bound;
  if (result.stop == Result::Stop::kMinimal && result.rows.size() > result.stats.lower_bound) {
    result.stop = Result::Stop::kWorkDone;
  }
  result.stats.seconds = clock.seconds();
  return result;
}

}  // namespace tway
