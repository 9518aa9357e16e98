// What stands behind a `Run`. Its problem has the goal and no constraint, since only the handler
// may know those.
#pragma once

#include <algorithm>
#include <optional>

#include "algorithms/tuple_list.hpp"
#include "engine/devices.hpp"
#include "engine/missing_list.hpp"
#include "engine/monitor.hpp"
#include "tway/methods.hpp"

namespace tway {

/// Counts, with the score kernel, how many tuples of one list each of some rows holds.
class ListScorer {
 public:
  ListScorer(Run::Core& core, kernels::Executor& executor)
      : core_(core), device_tuples_(executor), scores_(executor) {}
  std::vector<std::uint64_t> score(const TupleList& list, const Array& rows);

 private:
  Run::Core& core_;
  std::uint64_t loaded_revision_ = 0;
  const Literal* tuples_ = nullptr;
  kernels::Buffer<Literal> device_tuples_;
  kernels::Buffer<kernels::Count> scores_;
};

struct Run::Core {
  /// The model must be plain and well formed. It and the options must outlive this.
  /// So must `device`, which takes the place of the one that the options choose.
  Core(const Model& plain, const Options& given, kernels::Executor* device = nullptr);

  [[nodiscard]] int columns() const { return problem.layout.columns(); }
  [[nodiscard]] Literal padding() const { return problem.layout.literals(); }
  [[nodiscard]] Literal literal(Column column, Value value) const { return first[column] + value; }
  /// Whether the row has the literal, which may be the padding.
  [[nodiscard]] bool holds(Row row, Literal of) const {
    return of == padding() || row[cell[of].column] == cell[of].value;
  }
  [[nodiscard]] bool holds(Row row, std::span<const Literal> tuple) const {
    return std::ranges::all_of(tuple, [&](Literal of) { return holds(row, of); });
  }
  /// Whether the row has another value in one of the tuple's columns.
  [[nodiscard]] bool clashes(Row row, std::span<const Literal> tuple) const {
    return std::ranges::any_of(
        tuple, [&](Literal of) { return !holds(row, of) && row[cell[of].column] != kUnset; });
  }
  /// A flag for each literal that the row has, and for the padding.
  const std::vector<std::uint8_t>& flags_of(Row row);
  /// Writes the tuple's values into the row, or, to take them out again, `kUnset`.
  void put(std::span<const Literal> tuple, std::span<Value> row, bool unset = false) const;

  /// The goal's tuples whose last literal in the layout is from `begin` up to `end`, and that none
  /// of the rows holds.
  TupleList list_tuples(Literal begin, Literal end, const Array& rows = {});
  /// Listed on first use.
  TupleList& missing();

  /// The planes of some rows, in the workspace's memory, until the next call.
  kernels::Planes planes_of(const Array& rows);
  void report(double fraction, std::size_t rows);

  const Model& model;
  const Options& options;
  Monitor monitor{options};
  Model goal;
  Problem problem{goal};
  Census census{problem};
  Devices devices{options.device, options.threads};
  Executors executors;
  Workspace workspace{problem, executors.main, monitor.space_bytes()};
  kernels::Random random{options.seed};

  std::vector<Literal> first;  ///< of each of the model's columns
  std::vector<Value> sizes;
  std::vector<Cell> cell;  ///< of each literal
  Grid covered{problem.layout};
  /// The tuples that were struck and that no covered row holds.
  TupleList struck{problem.tables.width, padding()};
  ListScorer scorer{*this, executors.main};  ///< of the missing tuples
  std::optional<Array> kept;
  bool was_interrupted = false;

 private:
  MissingList collected_{workspace};
  std::optional<TupleList> missing_;
  std::vector<std::uint8_t> flags_;
  std::vector<kernels::Word> planes_;
  kernels::Buffer<kernels::Word> device_planes_{executors.main};
};

}  // namespace tway
