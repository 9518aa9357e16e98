// From one rule to the tuples that break it.
#include <algorithm>

#include "constraints/rule.hpp"

namespace tway {
namespace {

using Tuples = std::vector<Tuple>;

// Past this many steps for one rule, a solver is the better way to hold it.
constexpr std::int64_t kMaxSteps = 1 << 17;

// An evaluation that yields no tuple is this many times cheaper than a step.
constexpr std::int64_t kEvaluationsPerStep = 32;

/// Sets `column` to the one column that a condition mentions; false if it mentions several.
bool has_one_column(const Condition& condition, Column& column) {
  const auto is_the_one = [&](Column mentioned) {
    if (column < 0) column = mentioned;
    return column == mentioned;
  };
  if (condition.kind == Condition::Kind::kIs || condition.kind == Condition::Kind::kIn) {
    return is_the_one(condition.cell.column);
  }
  if (condition.kind == Condition::Kind::kCompare) {
    return std::ranges::all_of(columns_of(condition), is_the_one);
  }
  return std::ranges::all_of(condition.operands, [&](const Condition& operand) {
    return has_one_column(operand, column);
  });
}

class Expansion {
 public:
  Expansion(const Layout& layout, std::vector<Value>& row) : layout_(layout), row_(row) {}

  [[nodiscard]] bool gave_up() const { return steps_ > kMaxSteps; }

  /// Tuples that make the condition come out as `truth`, and between them leave no such row out.
  Tuples making(const Condition& condition, bool truth) {
    ++steps_;
    if (gave_up()) return {};
    if (Column column = -1; has_one_column(condition, column) && column >= 0) {
      return values_making(condition, truth, column);
    }
    if (condition.kind == Condition::Kind::kNot) return making(condition.operands.front(), !truth);
    if (condition.kind == Condition::Kind::kCompare) return rows_making(condition, truth);
    if (condition.kind == Condition::Kind::kIff) {
      Tuples tuples;
      for (const bool first : {true, false}) {
        const Tuples left = making(condition.operands.front(), first);
        Tuples more = product(left, making(condition.operands.back(), first == truth));
        std::ranges::move(more, std::back_inserter(tuples));
      }
      return tuples;
    }
    const bool needs_all = (condition.kind == Condition::Kind::kAll) == truth;
    Tuples tuples(needs_all ? 1 : 0);
    for (const Condition& operand : condition.operands) {
      Tuples more = making(operand, truth);
      if (needs_all) {
        tuples = product(tuples, more);
      } else {
        std::ranges::move(more, std::back_inserter(tuples));
      }
    }
    return tuples;
  }

  Tuples refused_by(const Predicate& predicate) {
    if (!affords(predicate.columns, kMaxSteps / 8)) return {};
    Tuples refused;
    std::vector<Value> arguments(predicate.columns.size(), kUnset);
    add_refused(predicate, arguments, 0, refused);
    return refused;
  }

 private:
  /// Gives up unless the columns have at most so many settings.
  bool affords(const std::vector<Column>& columns, std::int64_t most) {
    double rows = 1;
    for (const Column column : columns) rows *= layout_.size(layout_.position_of(column));
    steps_ += rows > static_cast<double>(most)
                  ? kMaxSteps + 1
                  : static_cast<std::int64_t>(rows) / kEvaluationsPerStep;
    return !gave_up();
  }

  Tuples rows_making(const Condition& condition, bool truth) {
    const std::vector<Column> columns = columns_of(condition);
    if (!affords(columns, kMaxSteps * kEvaluationsPerStep)) return {};
    for (const Column column : columns) row_[column] = 0;
    const auto advance = [&](Column column) {
      row_[column] = (row_[column] + 1) % layout_.size(layout_.position_of(column));
      return row_[column] != 0;
    };
    Tuples tuples;
    do {
      if (holds(condition, row_) != truth) continue;
      Tuple& tuple = tuples.emplace_back();
      for (const Column column : columns) {
        tuple.push_back(layout_.literal_of({.column = column, .value = row_[column]}));
      }
      std::ranges::sort(tuple);
      ++steps_;
    } while (!gave_up() && std::ranges::any_of(columns, advance));
    return tuples;
  }

  Tuples values_making(const Condition& condition, bool truth, Column column) {
    if (condition.kind == Condition::Kind::kIs && truth)
      return {{layout_.literal_of(condition.cell)}};
    Tuples tuples;
    const int position = layout_.position_of(column);
    for (row_[column] = 0; row_[column] < layout_.size(position); ++row_[column]) {
      if (holds(condition, row_) == truth)
        tuples.push_back({layout_.first(position) + row_[column]});
    }
    steps_ += std::ssize(tuples);
    return tuples;
  }

  Tuples product(const Tuples& left, const Tuples& right) {
    steps_ += std::ssize(left) * std::ssize(right);
    if (gave_up()) return {};
    Tuples tuples;
    Tuple both;
    for (const Tuple& a : left) {
      for (const Tuple& b : right) {
        if (unite(layout_, a, b, both)) tuples.push_back(both);
      }
    }
    return tuples;
  }

  void add_refused(const Predicate& predicate, std::vector<Value>& arguments, std::size_t set,
                   Tuples& refused) {
    const bool whole = set == arguments.size();
    if ((whole || predicate.takes_partial_rows) && !predicate.accepts(arguments)) {
      Tuple& tuple = refused.emplace_back();
      for (std::size_t i = 0; i < set; ++i) {
        tuple.push_back(
            layout_.literal_of({.column = predicate.columns[i], .value = arguments[i]}));
      }
      std::ranges::sort(tuple);
    } else if (!whole) {
      const int values = layout_.size(layout_.position_of(predicate.columns[set]));
      for (arguments[set] = 0; arguments[set] < values; ++arguments[set]) {
        add_refused(predicate, arguments, set + 1, refused);
      }
      arguments[set] = kUnset;
    }
  }

  const Layout& layout_;
  std::vector<Value>& row_;
  std::int64_t steps_ = 0;
};

}  // namespace

bool unite(const Layout& layout, const Tuple& a, const Tuple& b, Tuple& both, int without) {
  both.clear();
  std::ranges::set_union(a, b, std::back_inserter(both));
  std::erase_if(both, [&](Literal literal) { return layout.column_of(literal) == without; });
  const auto clash = [&](Literal x, Literal y) {
    return layout.column_of(x) == layout.column_of(y);
  };
  return std::ranges::adjacent_find(both, clash) == both.end();
}

std::optional<std::vector<Tuple>> breaking_tuples(const Rule& rule, const Layout& layout,
                                                  std::vector<Value>& row) {
  Expansion expansion(layout, row);
  Tuples tuples = rule.condition != nullptr ? expansion.making(*rule.condition, false)
                                            : expansion.refused_by(*rule.predicate);
  if (expansion.gave_up()) return std::nullopt;
  return tuples;
}

}  // namespace tway
