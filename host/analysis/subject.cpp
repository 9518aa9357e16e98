#include "analysis/subject.hpp"

#include <algorithm>

#include "tway/analysis.hpp"

namespace tway {
namespace {

Model checked_and_lowered(const Model& model) {
  validate(model);
  return lowered(model);
}

}  // namespace

Subject::Subject(const Model& model)
    : plain(checked_and_lowered(model)),
      is_absent(layout.literals()),
      is_negative(layout.literals()) {
  for (Column column = 0; column < std::ssize(model.parameters); ++column) {
    const Parameter& parameter = model.parameters[column];
    if (!parameter.is_result) inputs.push_back(column);
    if (parameter.applies) is_absent[layout.first(column) + parameter.applies->absent] = true;
    for (const Value value : parameter.negative_values())
      is_negative[layout.first(column) + value] = true;
  }
}

bool Subject::needs(std::span<const Literal> tuple) {
  return std::ranges::none_of(tuple, [&](Literal literal) { return is_absent[literal]; }) &&
         constraints.admits_tuple(tuple);
}

bool Subject::has_negative(std::span<const Literal> literals) const {
  return std::ranges::any_of(
      literals, [&](Literal literal) { return literal != kFree && is_negative[literal]; });
}

Grid Subject::grid_of(const Array& rows) const {
  validate(plain, rows);
  Grid grid(layout);
  for (const Row row : rows) grid.add_rows(layout.to_literals(row));
  return grid;
}

std::vector<Cell> Subject::cells_of(const Tuple& tuple) const {
  std::vector<Cell> cells;
  for (const Literal literal : tuple) cells.push_back(layout.cell_of(literal));
  return cells;
}

std::vector<Tuple> Subject::random_tuples(int size, int count, kernels::Random random) {
  constexpr std::int64_t kDrawsPerTuple = 100;
  std::vector<Tuple> tuples;
  std::vector<Column> order = inputs;
  if (size < 1 || size > std::ssize(order)) return tuples;
  for (std::int64_t draw = 0; std::ssize(tuples) < count && draw < kDrawsPerTuple * count; ++draw) {
    Tuple tuple;
    for (int i = 0; i < size; ++i) {
      std::swap(order[i], order[i + random.below(static_cast<int>(order.size()) - i)]);
      tuple.push_back(layout.first(order[i]) + random.below(layout.size(order[i])));
    }
    std::ranges::sort(tuple);
    if (needs(tuple)) tuples.push_back(std::move(tuple));
  }
  return tuples;
}

std::vector<std::vector<Cell>> random_faults(const Model& model, int size, int count,
                                             std::uint64_t seed) {
  Subject subject(model);
  std::vector<std::vector<Cell>> faults;
  for (const Tuple& tuple : subject.random_tuples(size, count, kernels::Random(seed).stream(size)))
    faults.push_back(subject.cells_of(tuple));
  return faults;
}

}  // namespace tway
