#include <fmt/format.h>

#include <numeric>

#include "algorithms/choices.hpp"

namespace tway {
namespace {

void check_row(const Run::Core& core, Row row) {
  bool fits = std::ssize(row) == core.columns();
  for (std::size_t column = 0; fits && column < row.size(); ++column)
    fits = row[column] >= kUnset && row[column] < core.sizes[column];
  if (!fits) throw Error(Error::Kind::kBadInput, "the row is not one of this model's");
}

std::span<const Literal> listed(Run::Core& core, std::size_t index) {
  if (index < core.missing().size()) return core.missing()[index];
  throw Error(Error::Kind::kBadInput, fmt::format("there is no missing tuple {}", index));
}

}  // namespace

const Model& Run::model() const { return core_.model; }

std::size_t Run::missing() const { return core_.missing().size(); }

std::vector<Value> Run::missing_tuple(std::size_t index) const {
  std::vector<Value> row(core_.columns(), kUnset);
  core_.put(listed(core_, index), row);
  return row;
}

void Run::strike(std::size_t index) {
  core_.struck.push_back(listed(core_, index));
  core_.missing().remove(index);
}

void Run::strike_if(const std::function<bool(Row)>& is_invalid) {
  const TupleList& list = core_.missing();
  std::vector<Value> row(core_.columns(), kUnset);
  for (std::size_t index = list.size(); index-- > 0;) {
    if (index % 4096 == 0) poll();
    core_.put(list[index], row);
    const bool invalid = is_invalid(row);
    core_.put(list[index], row, true);
    if (invalid) strike(index);
  }
}

void Run::cover(Row row) {
  check_row(core_, row);
  const std::vector<std::uint8_t>& held = core_.flags_of(row);
  core_.missing().remove_held(held);
  core_.struck.remove_held(held);
  core_.covered.add_rows(core_.problem.layout.to_literals(row));
  core_.report(1 - static_cast<double>(missing()) / std::max(core_.census.total.tuples, 1.0),
               core_.covered.rows());
}

std::vector<std::uint64_t> Run::new_tuples(const Array& candidates) {
  for (const Row row : candidates) check_row(core_, row);
  return core_.scorer.score(core_.missing(), candidates);
}

int Run::random_below(int bound) { return core_.random.below(bound); }

void Run::fill(std::span<Value> row, Handler& handler) {
  check_row(core_, row);
  std::vector<Column> order(row.size());
  std::iota(order.begin(), order.end(), 0);
  shuffle_tuples(order, 1, core_.random);
  fill_in_order(core_, row, order, [&](Column column) { return handler.stays_valid(row, column); });
}

void Run::poll() {
  if (!core_.was_interrupted) core_.monitor.poll();
}

void Run::keep(Array rows) { core_.kept = std::move(rows); }

std::uint64_t Handler::penalty_at(Row row, Column column) {
  std::vector<Value> without(row.begin(), row.end());
  without[column] = kUnset;
  const std::uint64_t whole = penalty(row);
  return whole - std::min(whole, penalty(without));
}

std::vector<bool> Handler::are_valid(const Array& rows) {
  std::vector<bool> valid;
  for (const Row row : rows) valid.push_back(is_valid(row));
  return valid;
}

std::vector<std::uint64_t> Handler::penalties(const Array& rows) {
  std::vector<std::uint64_t> each;
  for (const Row row : rows) each.push_back(penalty(row));
  return each;
}

}  // namespace tway
