// IPO (Lei and Tai, 1998): a column at a time, largest first, which is the layout's order.
#include "algorithms/built_in.hpp"
#include "algorithms/choices.hpp"

namespace tway {
namespace {

/// Gives the row the lowest valid value of greatest gain, if any gains.
void extend(Run::Core& core, Handler& handler, std::span<Value> row, Column column,
            TupleList& missing) {
  const std::uint8_t* const held = core.flags_of(row).data();
  std::vector<int> gain(core.sizes[column]);
  const int width = missing.width();
  const std::vector<Literal>& literals = missing.literals();
  for (std::size_t at = 0; at < literals.size(); at += width) {
    int completes = 1;
    for (int i = 1; i < width; ++i) completes &= held[literals[at + i]];
    gain[literals[at] - core.first[column]] += completes;
  }
  const Value best = kernels::best_value(gain.data(), core.sizes[column], 0, [&](Value value) {
    row[column] = value;
    return handler.stays_valid(row, column);
  });
  row[column] = best < 0 ? kUnset : best;
  if (best >= 0) missing.remove_held(core.flags_of(row));
}

/// Puts a valid tuple into the first row that can take it, or a new one.
void place(Run::Core& core, Handler& handler, std::span<const Literal> tuple, Array& rows,
           std::vector<Value>& scratch) {
  for (const Row row : rows) {
    if (core.holds(row, tuple)) return;
  }
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (core.clashes(rows[index], tuple)) continue;
    std::ranges::copy(rows[index], scratch.begin());
    core.put(tuple, scratch);
    if (!handler.is_valid(scratch)) continue;
    core.put(tuple, rows.edit(index));
    return;
  }
  std::ranges::fill(scratch, kUnset);
  core.put(tuple, scratch);
  rows.push_back(scratch);
}

class Ipo final : public Algorithm {
  Array build(Run& run, Handler& handler) override {
    Run::Core& core = run.core();
    const Layout& layout = core.problem.layout;
    Array rows;
    std::vector<Value> alone(core.columns(), kUnset);
    std::vector<Value> scratch = alone;
    for (int position = 0; position < layout.columns(); ++position) {
      core.report(static_cast<double>(position) / layout.columns(), rows.size());
      const Column column = core.cell[layout.first(position)].column;
      TupleList missing = core.list_tuples(layout.first(position), layout.end(position));
      for (std::size_t index = 0; index < rows.size() && !missing.empty(); ++index) {
        if (index % 256 == 255) run.poll();
        extend(core, handler, rows.edit(index), column, missing);
      }
      for (std::size_t index = 0; index < missing.size(); ++index) {
        if (index % 256 == 255) run.poll();
        core.put(missing[index], alone);
        if (handler.is_valid(alone)) place(core, handler, missing[index], rows, scratch);
        core.put(missing[index], alone, true);
      }
    }
    for (std::size_t index = 0; index < rows.size(); ++index)
      fill_from_the_left(core, rows.edit(index), handler);
    return rows;
  }
};

}  // namespace

std::unique_ptr<Algorithm> make_ipo(Settings& /*settings*/) { return std::make_unique<Ipo>(); }

}  // namespace tway
