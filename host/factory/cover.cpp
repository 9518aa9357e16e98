#include "factory/cover.hpp"

#include <algorithm>
#include <tuple>

#include "factory/auto_filter.hpp"
#include "factory/goal.hpp"
#include "factory/variations.hpp"
#include "kernels/base.hpp"
#include "tway/generate.hpp"

namespace tway::detail::factory {
namespace {

/// The most tuples in one set of columns, which is about the fewest rows that can do.
double rough_rows(const Model& model) {
  double most = 1;
  for (const Term& term : model.terms) {
    double tuples = 1;
    for (const Factor& factor : term.factors) {
      std::vector<Value> sizes;
      for (const Column column : factor.columns) sizes.push_back(model.value_count(column));
      std::ranges::sort(sizes, std::greater());
      for (int index = 0; index < factor.strength; ++index) tuples *= sizes[index];
    }
    most = std::max(most, tuples);
  }
  return most;
}

/// A short test should start at once, while a long one repays a search for fewer cases.
int default_effort(const Model& model) {
  const double rows = rough_rows(model);
  return rows < 1e3 ? 1 : rows < 1e4 ? 2 : rows < 1e5 ? 3 : 4;
}

/// Filling in free cells can make two rows equal.
Array distinct(const Array& rows) {
  std::vector<Row> sorted(rows.begin(), rows.end());
  std::ranges::sort(sorted, std::ranges::lexicographical_compare);
  Array kept;
  for (const Row row : sorted) {
    if (kept.empty() || !std::ranges::equal(row, kept[kept.size() - 1])) kept.push_back(row);
  }
  return kept;
}

/// When the strength reaches the width there is nothing to pack. The engine would still go through
/// every mixture of alternatives, of which there can be millions for each case.
std::optional<Array> all_rows_if_required(const Columns& columns, const Model& model,
                                          int strength) {
  constexpr double kMostListed = 1e6;
  const Part& root = columns.wave()[columns.root()];
  if (strength < root.width || root.has_strength_modifiers || model.constraints.empty())
    return std::nullopt;
  const Variations all(columns.wave(), columns.root(), {});
  if (all.count() > kMostListed) return std::nullopt;
  Array rows;
  std::ignore = all.search_all([&](const Choices& choices) {
    const std::vector<Value> row = columns.row_of(choices);
    if (!broken_constraint(model, row)) rows.push_back(row);
    return false;
  });
  return rows;
}

Array rows_of(const Model& model, const CaseOptions& options) {
  const int effort = options.effort.value_or(default_effort(model));
  try {
    return distinct(
        generate(model, {.effort = effort, .seed = options.seed, .device = Device::kCpu}).rows);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::kNoValidRow) throw;
    return {};
  }
}

}  // namespace

CoveredWave::CoveredWave(Wave wave, int strength, const CaseOptions& options)
    : wave_(std::move(wave)) {
  CaseOptions left = options;
  cover(0, strength, left);
  kernels::Random random(options.seed);
  for (auto rest = static_cast<int>(order_.size()); rest > 1; --rest)
    std::swap(order_[rest - 1], order_[random.below(rest)]);
}

void CoveredWave::cover(int part, int strength, CaseOptions& options) {
  const Part& here = wave_[part];
  strength = std::min(strength, here.node->cap);
  if (here.width > 1 && (here.kind == Part::Kind::kAlternatives || here.children.size() == 1)) {
    for (const int child : here.children) cover(child, strength, options);
    return;
  }
  Piece& piece = pieces_.emplace_back(Piece{.columns = Columns(wave_, part)});
  Model model = piece.columns.model();
  model.terms = terms_of(piece.columns, strength);
  if (model.terms.empty()) return;
  const auto rows_for = [&](const Model& known) {
    std::optional<Array> all = all_rows_if_required(piece.columns, known, strength);
    return all ? std::move(*all) : rows_of(known, options);
  };
  piece.rows =
      cover_without_throws(piece.columns, std::move(model), rows_for, options.trial_builds);
  for (std::size_t row = 0; row < piece.rows.size(); ++row)
    order_.push_back({.piece = &piece, .row = row});
}

Choices CoveredWave::choices(std::size_t index) const {
  const auto [piece, row] = order_[index];
  return piece->columns.choices_of(piece->rows[row]);
}

}  // namespace tway::detail::factory
