// All that the engine knows of a model's constraints: masks, and behind them an oracle.
//
// Columns that rules connect form a group. Each group's forbidden tuples are closed under a budget.
// In a closed group the masks decide everything. In an open one they hold only what the rules say
// outright and what has been learnt since, and unit propagation, then a solver, decide the rest.
// An open group that is asked about often gets a decision diagram, if a small enough one exists.
// The answers depend only on the model and the order of the questions.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "constraints/diagram.hpp"
#include "constraints/mask_tables.hpp"
#include "constraints/propagator.hpp"
#include "constraints/rule.hpp"
#include "constraints/solver.hpp"
#include "kernels/search_state.hpp"

namespace tway {

/// A predicate that needs whole rows can take for ever to prove that a partial row has no
/// completion. Where the caller has other rows to try, it need not.
enum class Refusal : std::uint8_t { kProven, kLikely };

class Constraints final : public kernels::SearchOracle {
 public:
  /// About a fiftieth of a second of closing for one group.
  static constexpr std::int64_t kClosureBudget = 20'000'000;

  /// The model and the layout must outlive this. Throws `Error` if no row is valid.
  Constraints(const Model& model, const Layout& layout, std::function<void()> poll = {},
              std::int64_t closure_budget = kClosureBudget);

  [[nodiscard]] bool closed() const { return solver_ == nullptr; }
  [[nodiscard]] bool forbids_any() const { return !forbidden_.empty() || !closed(); }
  /// The same number for connected columns, or -1 for one that no rule mentions.
  [[nodiscard]] int group_of(int column) const { return group_[column]; }
  [[nodiscard]] int constrained_columns() const;
  [[nodiscard]] bool is_open(int column) const { return open_[column]; }
  [[nodiscard]] bool is_dead(Literal literal) const { return dead_[literal]; }
  [[nodiscard]] const std::vector<Tuple>& forbidden() const { return forbidden_; }
  [[nodiscard]] const MaskTables& masks() const { return masks_; }

  /// Whether a partial row can be completed.
  bool admits(const Literal* row);
  /// Whether a row that can be completed still can with these literals in its free cells.
  bool admits(const Literal* row, std::span<const Literal> added,
              Refusal refusal = Refusal::kProven);
  bool admits_tuple(std::span<const Literal> tuple);

  bool accepts(const Literal* row) override;
  /// With closed masks, the row must be one that can be completed.
  bool complete(Literal* row, const Literal* preferred, kernels::Random& random,
                Refusal refusal = Refusal::kProven);
  bool repair(Literal* row, const Literal* preferred, kernels::Random& random) override {
    return complete(row, preferred, random, Refusal::kLikely);
  }

  /// Why a partial row cannot be completed: the names of the rules to blame.
  std::string blame(const Literal* row);

  /// For building rows a tuple at a time. Every other call here takes its choices back.
  Propagator& propagator();
  /// Adds the pairs that propagation rules out to the masks.
  void learn_pairs();
  /// Keeps a tuple that `admits_tuple` refused.
  void learn_refusal(Tuple tuple);
  /// Brings the masks up to date with what has been learnt, which moves their arrays.
  void refresh_masks();

 private:
  struct OpenGroup {
    std::vector<int> columns;
    std::vector<const Rule*> rules;
    std::optional<Diagram> diagram{};
  };

  bool masks_allow(const Literal* row, std::span<const Literal> added, bool open) const;
  Diagram::Answer ask_diagrams(const Literal* row, std::span<const Literal> added, int steps);
  void learn(Tuple tuple);
  void count_search();
  bool complete_by_diagrams(Literal* row, const Literal* preferred, kernels::Random& random);
  bool complete_by_search(Literal* row, const Literal* preferred, kernels::Random& random,
                          Refusal refusal);
  void close_groups(std::int64_t budget);
  void find_dead_values();
  bool fill_by_propagation(const Literal* preferred, kernels::Random& random);
  [[noreturn]] void refuse_model();

  const Layout& layout_;
  std::function<void()> poll_;
  RuleList rules_;
  std::vector<int> group_;
  std::vector<bool> open_, dead_;
  std::vector<OpenGroup> open_groups_;
  std::vector<Diagram*> diagram_of_;  ///< for each column; null if its group has none
  std::int64_t searches_ = 0;
  std::vector<Tuple> forbidden_;
  std::vector<LiteralPair> implied_;
  std::set<Tuple> refused_pairs_;
  MaskTables masks_;
  std::vector<const Rule*> unmasked_;  ///< those that a complete row can break despite the masks
  std::unique_ptr<Propagator> propagator_;
  std::unique_ptr<Solver> solver_;
  std::vector<Value> values_;
  std::vector<Literal> empty_row_, trial_, guess_;
};

}  // namespace tway
