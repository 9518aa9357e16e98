#include "tway/generate.hpp"

#include <algorithm>

#include "engine/engine.hpp"
#include "generate/steps.hpp"

namespace tway {
namespace {

/// Most models are plain already, and copying a large one would delay its first array.
template <class Use>
auto with_plain(const Model& model, const Use& use) {
  return is_plain(model) ? use(model) : use(lowered(model));
}

Result solve_plain(const Model& plain, const Array& start, const Options& options) {
  Result result = run_engine(plain, start, options);
  settle_free_cells(plain, options, result.rows);
  return result;
}

}  // namespace

Result solve(const Model& model, const Array& start, const Options& options) {
  return with_plain(model, [&](const Model& plain) { return solve_plain(plain, start, options); });
}

Result shrink(const Model& model, const Array& rows, const Options& options) {
  // The engine validates a plain model itself.
  if (!is_plain(model)) validate(model);
  const bool compounds =
      !model.sub_models.empty() && !model.base_choice && rows.empty() && strength_of(model) > 0;
  return with_plain(model, [&](const Model& plain) {
    Result result =
        compounds ? solve_with_sub_models(model, options) : solve_plain(plain, rows, options);
    settle_results(model, plain, result.rows);
    order_rows(plain, result.rows);
    return result;
  });
}

Result generate(const Model& model, const Options& options) { return shrink(model, {}, options); }

Info describe(const Model& model) {
  validate(model);
  Info info = with_plain(model, describe_plain);
  const auto is_added = [&](Cell cell) { return cell.column >= model.column_count(); };
  std::erase_if(info.dead_values, is_added);
  std::erase_if(info.forbidden_tuples, [&](const std::vector<Cell>& tuple) {
    return std::ranges::any_of(tuple, is_added);
  });
  return info;
}

}  // namespace tway
