#include "factory/cover.hpp"

#include <algorithm>

#include "factory/auto_filter.hpp"
#include "factory/goal.hpp"
#include "kernels/base.hpp"
#include "tway/generate.hpp"

namespace tway::detail::factory {
namespace {

Array rows_of(const Model& model, const CaseOptions& options) {
  try {
    return generate(model, {.effort = options.effort, .seed = options.seed, .device = Device::kCpu})
        .rows;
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
