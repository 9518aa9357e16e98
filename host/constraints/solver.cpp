#include "constraints/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cadical.hpp>
#include <exception>
#include <map>
#include <utility>

#include "constraints/circuits.hpp"

namespace tway {
namespace {

constexpr int kUnknown = 0, kSatisfiable = 10;
constexpr int kPreferringConflicts = 300, kNearRefusals = 8, kFewRefusals = 24;
// A predicate that must see whole rows rules out one row for each refusal, which can go on for
// ever.
constexpr int kMaxRefusals = 20'000;

}  // namespace

class Solver::Encoding : CaDiCaL::Terminator {
 public:
  Encoding(const Layout& layout, std::function<void()> poll)
      : layout_(layout), poll_(std::move(poll)), variable_(layout.literals()) {
    sat_.set("quiet", 1);
    // Reading the process's time is a system call, which takes longer than most answers.
    sat_.set("profile", 0);
    sat_.set("realtime", 1);
    // Lucky guesses ignore the preferred values, and the others remove or add variables.
    for (const char* option : {"lucky", "elim", "factor"}) sat_.set(option, 0);
    sat_.connect_terminator(this);
    clause({true_});
  }

  int new_variable() { return ++variables_; }

  void add(const Rule& rule, int on) {
    for (const Column column : rule.columns) declare(layout_.position_of(column));
    if (rule.condition != nullptr) {
      require(*rule.condition, true, on == 0 ? true_ : on);
      implying_.clear();
    } else {
      predicates_.emplace_back(&rule, on == 0 ? true_ : on);
    }
  }

  std::optional<bool> solve(Literal* row, const Literal* preferred, std::span<const int> switches,
                            bool may_give_up) {
    for (const int column : columns_) {
      prefer(column, preferred == nullptr ? kFree : preferred[column]);
    }
    for (int refusals = 0; satisfiable(row, switches); ++refusals) {
      const Rule* refusing = ask_predicates(switches);
      if (refusing == nullptr) {
        for (const int column : columns_) row[column] = value_in(column);
        return true;
      }
      if (may_give_up && refusals >= kFewRefusals && !refusing->predicate->takes_partial_rows)
        return std::nullopt;
      if (refusals == kMaxRefusals) {
        throw Error(Error::Kind::kTooLarge,
                    fmt::format("{} refused {} rows in search of one; let it take partial rows, or "
                                "give it fewer columns",
                                refusing->name(), refusals));
      }
      // Left alone, the solver would try the refused row's neighbours, which tend to share its
      // fault.
      for (const Column column : refusing->columns) {
        const int position = layout_.position_of(column);
        if (refusals >= kNearRefusals)
          prefer(position, layout_.first(position) + random_.below(layout_.size(position)));
      }
    }
    return false;
  }

  Tuple failed_literals(const Literal* row) {
    Tuple failed;
    for (const int column : columns_) {
      if (row[column] != kFree && sat_.failed(variable_[row[column]]))
        failed.push_back(row[column]);
    }
    std::ranges::sort(failed);
    return failed;
  }

  bool failed(int assumption) { return sat_.failed(assumption); }

 private:
  bool terminate() override {
    try {
      if (poll_) poll_();
    } catch (...) {
      interruption_ = std::current_exception();
    }
    return interruption_ != nullptr;
  }

  /// `kFree` leaves the column to the solver.
  void prefer(int column, Literal preferred) {
    for (Literal literal = layout_.first(column); literal < layout_.end(column); ++literal) {
      if (preferred == kFree) {
        sat_.unphase(variable_[literal]);
      } else {
        sat_.phase(literal == preferred ? variable_[literal] : -variable_[literal]);
      }
    }
  }

  /// Preferences can lead into a hard corner, such as too many pigeons, so they get a limited try.
  bool satisfiable(const Literal* row, std::span<const int> switches) {
    const auto solve_within = [&](int conflicts) {
      for (const int on : switches) sat_.assume(on);
      for (const int column : columns_) {
        if (row[column] != kFree) sat_.assume(variable_[row[column]]);
      }
      sat_.limit("conflicts", conflicts);
      return sat_.solve();
    };
    int outcome = solve_within(kPreferringConflicts);
    if (outcome == kUnknown && !interruption_) {
      for (const int column : columns_) prefer(column, kFree);
      outcome = solve_within(-1);
    }
    if (interruption_) std::rethrow_exception(std::exchange(interruption_, nullptr));
    return outcome == kSatisfiable;
  }

  void clause(const std::vector<int>& literals) { sat_.clause(literals); }

  /// Exactly one value, with a chain of "one so far" variables in place of a clause for each pair.
  void declare(int column) {
    const Literal first = layout_.first(column);
    if (variable_[first] != 0) return;
    columns_.push_back(column);
    int so_far = variable_[first] = new_variable();
    if (layout_.size(column) == 2) {
      variable_[first + 1] = -so_far;
      clause({so_far, -so_far});
      return;
    }
    std::vector<int> any{so_far};
    for (Literal literal = first + 1; literal < layout_.end(column); ++literal) {
      const int value = any.emplace_back(variable_[literal] = new_variable());
      const int before = std::exchange(so_far, new_variable());
      clause({-before, -value});
      clause({-before, so_far});
      clause({-value, so_far});
    }
    clause(any);
  }

  /// Makes `when` imply that the condition comes out as `truth`.
  void require(const Condition& condition, bool truth, int when) {
    if (condition.kind == Condition::Kind::kNot) {
      require(condition.operands.front(), !truth, when);
    } else if (condition.kind == (truth ? Condition::Kind::kAll : Condition::Kind::kAny)) {
      for (const Condition& operand : condition.operands) require(operand, truth, when);
    } else if (condition.kind == Condition::Kind::kIn && !truth) {
      for (const Value value : condition.values) {
        clause({-when, -variable_of({.column = condition.cell.column, .value = value})});
      }
    } else if (condition.kind == Condition::Kind::kIff) {
      for (const bool first : {true, false}) {
        clause({-when, implying(condition.operands.front(), first),
                implying(condition.operands.back(), first != truth)});
      }
    } else {
      std::vector<int> alternatives{-when};
      add_alternatives(condition, truth, alternatives);
      clause(alternatives);
    }
  }

  void add_alternatives(const Condition& condition, bool truth, std::vector<int>& alternatives) {
    if (condition.kind == Condition::Kind::kIs) {
      const int variable = variable_of(condition.cell);
      alternatives.push_back(truth ? variable : -variable);
    } else if (condition.kind == Condition::Kind::kIn && truth) {
      for (const Value value : condition.values) {
        alternatives.push_back(variable_of({.column = condition.cell.column, .value = value}));
      }
    } else if (condition.kind == Condition::Kind::kCompare) {
      int& outcome = implying_[{&condition, true}];
      if (outcome == 0) outcome = circuits_.comparison(condition);
      alternatives.push_back(truth ? outcome : -outcome);
    } else if (condition.kind == Condition::Kind::kNot) {
      add_alternatives(condition.operands.front(), !truth, alternatives);
    } else if (condition.kind == (truth ? Condition::Kind::kAny : Condition::Kind::kAll)) {
      for (const Condition& operand : condition.operands) {
        add_alternatives(operand, truth, alternatives);
      }
    } else {
      alternatives.push_back(implying(condition, truth));
    }
  }

  /// A literal that makes the condition come out as `truth`. Equivalences ask for both outcomes of
  /// their operands, so without the memory nested ones would double the clauses at each level.
  int implying(const Condition& condition, bool truth) {
    if (condition.kind == Condition::Kind::kNot)
      return implying(condition.operands.front(), !truth);
    if (condition.kind == Condition::Kind::kIs || condition.kind == Condition::Kind::kCompare) {
      std::vector<int> only;
      add_alternatives(condition, truth, only);
      return only.front();
    }
    int& when = implying_[{&condition, truth}];
    if (when == 0) require(condition, truth, when = new_variable());
    return when;
  }

  int variable_of(Cell cell) { return variable_[layout_.literal_of(cell)]; }

  Literal value_in(int column) {
    Literal literal = layout_.first(column);
    while (sat_.val(variable_[literal]) != variable_[literal]) ++literal;
    return literal;
  }

  /// The first predicate that refuses the solver's row, after that refusal has been learnt.
  const Rule* ask_predicates(std::span<const int> switches) {
    for (const auto& [rule, on] : predicates_) {
      if (on != true_ && std::ranges::find(switches, on) == switches.end()) continue;
      const Predicate& predicate = *rule->predicate;
      std::vector<Value> arguments;
      arguments.reserve(predicate.columns.size());
      for (const Column column : predicate.columns) {
        arguments.push_back(layout_.cell_of(value_in(layout_.position_of(column))).value);
      }
      if (predicate.accepts(arguments)) continue;
      std::vector<int> refusal{-on};
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Value value = std::exchange(arguments[i], kUnset);
        if (predicate.takes_partial_rows && !predicate.accepts(arguments)) continue;
        arguments[i] = value;
        refusal.push_back(-variable_of({.column = predicate.columns[i], .value = value}));
      }
      clause(refusal);
      return rule;
    }
    return nullptr;
  }

  const Layout& layout_;
  std::function<void()> poll_;
  std::exception_ptr interruption_;
  CaDiCaL::Solver sat_;
  kernels::Random random_{0};
  int true_ = 1, variables_ = 1;
  std::vector<int> variable_;  ///< for each literal; 0 until a rule mentions its column
  std::vector<int> columns_;
  Circuits circuits_{sat_, true_, [this] { return new_variable(); },
                     [this](Cell cell) { return variable_of(cell); }};
  std::map<std::pair<const Condition*, bool>, int> implying_;  ///< within the rule at hand
  std::vector<std::pair<const Rule*, int>> predicates_;
};

Solver::Solver(const Layout& layout, std::function<void()> poll)
    : encoding_(std::make_unique<Encoding>(layout, std::move(poll))) {}

Solver::~Solver() = default;

void Solver::add(const Rule& rule) { encoding_->add(rule, 0); }

int Solver::add_switched(const Rule& rule) {
  const int on = encoding_->new_variable();
  encoding_->add(rule, on);
  return on;
}

bool Solver::solve(Literal* row, const Literal* preferred, std::span<const int> switches) {
  return encoding_->solve(row, preferred, switches, false).value();
}

std::optional<bool> Solver::try_to_solve(Literal* row, const Literal* preferred) {
  return encoding_->solve(row, preferred, {}, true);
}

Tuple Solver::failed_literals(const Literal* row) const { return encoding_->failed_literals(row); }

bool Solver::failed_switch(int number) const { return encoding_->failed(number); }

}  // namespace tway
