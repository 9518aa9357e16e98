#include "tway/generate.hpp"

#include <algorithm>
#include <deque>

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

bool has_compounds(const Model& model) {
  return !model.sub_models.empty() && !model.base_choice && strength_of(model) > 0;
}

void finish_rows(const Model& model, const Model& plain, Array& rows) {
  settle_results(model, plain, rows);
  order_rows(plain, rows);
}

}  // namespace

Result solve(const Model& model, const Array& start, const Options& options) {
  return with_plain(model, [&](const Model& plain) { return solve_plain(plain, start, options); });
}

Result shrink(const Model& model, const Array& rows, const Options& options) {
  // The engine validates a plain model itself.
  if (!is_plain(model)) validate(model);
  const bool compounds = rows.empty() && has_compounds(model);
  return with_plain(model, [&](const Model& plain) {
    Result result =
        compounds ? solve_with_sub_models(model, options) : solve_plain(plain, rows, options);
    finish_rows(model, plain, result.rows);
    return result;
  });
}

Result generate(const Model& model, const Options& options) { return shrink(model, {}, options); }

std::vector<Outcome> generate_many(std::span<const Task> tasks, Device device, int threads) {
  std::vector<Outcome> outcomes(tasks.size());
  std::deque<Model> lowered_models;
  std::vector<Task> plain_tasks;
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < tasks.size(); ++place) {
    Task task = tasks[place];
    try {
      if (task.model == nullptr) throw Error(Error::Kind::kBadInput, "a task has no model");
      if (!is_plain(*task.model)) validate(*task.model);
      // Sub-models take several runs of the engine, each of which needs the one before.
      if (has_compounds(*task.model)) {
        task.options.device = device;
        task.options.threads = threads;
        outcomes[place] = generate(*task.model, task.options);
        continue;
      }
      if (!is_plain(*task.model)) task.model = &lowered_models.emplace_back(lowered(*task.model));
      plain_tasks.push_back(task);
      places.push_back(place);
    } catch (const Error& error) {
      outcomes[place] = error;
    }
  }
  for (std::size_t index = 0; Outcome& outcome : run_engine_on_many(plain_tasks, device, threads)) {
    const Task& plain = plain_tasks[index];
    if (auto* result = std::get_if<Result>(&outcome)) {
      settle_free_cells(*plain.model, plain.options, result->rows);
      finish_rows(*tasks[places[index]].model, *plain.model, result->rows);
    }
    outcomes[places[index++]] = std::move(outcome);
  }
  return outcomes;
}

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
