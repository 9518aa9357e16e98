#include "factory/cover.hpp"

#include <algorithm>

#include "factory/auto_filter.hpp"
#include "factory/goal.hpp"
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

Array rows_of(const Model& model, const CaseOptions& options) {
  const int effort = options.effort.value_or(default_effort(model));
  try {
    return generate(model, {.effort = effort, .seed = options.seed, .device = Device::kCpu}).rows;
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
  piece.rows = cover_without_throws(
      piece.columns, std::move(model), [&](const Model& known) { return rows_of(known, options); },
      options.trial_builds);
  for (std::size_t row = 0; row < piece.rows.size(); ++row)
    order_.push_back({.piece = &piece, .row = row});
}

Choices CoveredWave::choices(std::size_t index) const {
  const auto [piece, row] = order_[index];
  return piece->columns.choices_of(piece->rows[row]);
}

}  // namespace tway::detail::factory
