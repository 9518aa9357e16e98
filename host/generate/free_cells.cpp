// A cell is free if every tuple through it is also held by cells that stay as they are.
#include <algorithm>
#include <cstdint>
#include <utility>

#include "constraints/rule.hpp"
#include "generate/needed_cells.hpp"
#include "generate/steps.hpp"
#include "generate/tuple_table.hpp"

namespace tway {
namespace {

// Rows times column sets: about a tenth of a second. Weights promise nothing, so they get no more.
constexpr double kMostWorkForWeights = 4e6;
// The settings of one rule's free cells that are tried, before a cell is left as it is.
constexpr std::int64_t kMostSettings = 1'024;

/// Changes cells of whole rows, so that they stay valid and their hidden columns stay the same.
class CellEditor {
 public:
  CellEditor(const Model& plain, std::uint64_t seed)
      : model_(plain),
        rules_(plain),
        rules_of_(plain.column_count()),
        weights_up_to_(plain.parameters.size()),
        random_(seed) {
    for (const Rule& rule : rules_.all()) {
      for (const Column column : rule.columns) rules_of_[column].push_back(&rule);
    }
    for (std::size_t column = 0; column < plain.parameters.size(); ++column) {
      if (!has_weights(plain.parameters[column])) continue;
      double sum = 0;
      for (const ValueTraits& traits : plain.parameters[column].traits) {
        weights_up_to_[column].push_back(sum += traits.weight);
      }
    }
  }

  static bool has_weights(const Parameter& parameter) {
    return std::ranges::any_of(parameter.traits,
                               [](const ValueTraits& traits) { return traits.weight > 1; });
  }

  void draw_by_weight(std::span<Value> row, Column column) {
    constexpr int kSteps = 1 << 30;
    const std::vector<double>& up_to = weights_up_to_[column];
    if (up_to.empty()) return;
    const double point = up_to.back() * random_.below(kSteps) / kSteps;
    const auto drawn = static_cast<Value>(std::ranges::upper_bound(up_to, point) - up_to.begin());
    const Value before = std::exchange(row[column], drawn);
    if (!all_rules_hold(row, column)) row[column] = before;
  }

  void unset_if_any_value_is_valid(std::span<Value> row, Column column) {
    const Value before = std::exchange(row[column], kUnset);
    if (!all_rules_hold(row, column)) row[column] = before;
  }

 private:
  bool all_rules_hold(std::span<Value> row, Column column) {
    return std::ranges::all_of(rules_of_[column], [&](const Rule* rule) {
      return holds_however_filled(*rule, row, 0, kMostSettings);
    });
  }

  bool holds_however_filled(const Rule& rule, std::span<Value> row, std::size_t place,
                            std::int64_t settings_left) {
    while (place < rule.columns.size() && row[rule.columns[place]] != kUnset) ++place;
    if (place == rule.columns.size()) return rule.accepts(row);
    const Column column = rule.columns[place];
    const Value values = model_.value_count(column);
    bool holds = values <= settings_left;
    for (row[column] = 0; holds && row[column] < values; ++row[column]) {
      holds = holds_however_filled(rule, row, place + 1, settings_left / values);
    }
    row[column] = kUnset;
    return holds;
  }

  const Model& model_;
  RuleList rules_;
  std::vector<std::vector<const Rule*>> rules_of_;
  std::vector<std::vector<double>> weights_up_to_;
  kernels::Random random_;
};

bool weights_are_affordable(const Model& plain, std::size_t rows) {
  if (std::ranges::none_of(plain.parameters, CellEditor::has_weights)) return false;
  double sets = 0;
  for (const Term& term : goal_of(plain)) sets += count_column_sets(term);
  return sets * static_cast<double>(rows) <= kMostWorkForWeights;
}

}  // namespace

void settle_free_cells(const Model& plain, const Options& options, Array& rows) {
  if (!options.mark_free_cells && !weights_are_affordable(plain, rows.size())) return;
  Array whole_rows;
  for (const Row row : rows) whole_rows.push_back(with_hidden_columns(plain, row));
  std::vector<bool> needed;
  try {
    needed = needed_cells(plain, whole_rows, options.cancel);
  } catch (const Error&) {
    return;  // a cancelled call still gives its array
  }

  CellEditor editor(plain, options.seed);
  const auto width = static_cast<Column>(rows.width());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::span<Value> cells = whole_rows.edit(row);
    for (Column column = 0; column < width; ++column) {
      if (needed[row * whole_rows.width() + column]) continue;
      editor.draw_by_weight(cells, column);
      if (options.mark_free_cells) editor.unset_if_any_value_is_valid(cells, column);
    }
    std::ranges::copy(cells.first(width), rows.edit(row).begin());
  }
}

}  // namespace tway
