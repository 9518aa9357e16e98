#include "constraints/diagram.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <map>
#include <unordered_map>
#include <utility>

namespace tway {
namespace {

// An entry of a hash map takes the room of this many edges.
constexpr int kStepsPerEntry = 8;
constexpr std::size_t kMostMemos = 1 << 15;

std::uint64_t mixed(std::uint64_t hash, int number) {
  return std::rotl((hash ^ static_cast<std::uint64_t>(number)) * 0x9E3779B97F4A7C15, 29);
}

/// A diagram is as wide as the values that rules across a level must remember, so each step takes
/// the column that leaves the least to remember. Ties keep the order of growth, in which the
/// columns that a row has filled come first.
std::vector<int> narrow_order(const Layout& layout, std::vector<int> left,
                              std::span<const Rule* const> rules) {
  std::vector<std::vector<std::size_t>> rules_of(layout.columns());
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    for (const Column column : rules[rule]->columns) {
      rules_of[layout.position_of(column)].push_back(rule);
    }
  }
  std::vector<std::size_t> placed(rules.size());
  std::vector<int> order;
  while (!left.empty()) {
    const auto growth = [&](int column) {
      int total = 0;
      for (const std::size_t rule : rules_of[column]) {
        total += (placed[rule] == 0 ? 2 : -1) -
                 (placed[rule] + 1 == rules[rule]->columns.size() ? 2 : 0);
      }
      return total;
    };
    const auto best = std::ranges::min_element(left, {}, growth);
    for (const std::size_t rule : rules_of[*best]) ++placed[rule];
    order.push_back(*best);
    left.erase(best);
  }
  return order;
}

}  // namespace

class Diagram::Builder {
 public:
  Builder(const Layout& layout, const std::vector<int>& columns, std::int64_t budget)
      : layout_(layout),
        level_of_(layout.columns()),
        row_(layout.columns()),
        unique_(1024),
        results_(1024),
        budget_(budget) {
    for (const int column : columns) {
      level_of_[layout.cell_of(layout.first(column)).column] = static_cast<int>(levels_.size());
      levels_.push_back(
          {.column = column, .first = layout.first(column), .size = layout.size(column)});
    }
    const auto bottom = static_cast<int>(levels_.size());
    cells_ = {bottom, 0, bottom, 0};
  }

  std::optional<Diagram> build(std::span<const Rule* const> rules) {
    const std::int64_t budget = budget_;
    std::vector<Node> parts;
    parts.reserve(rules.size());
    for (const Rule* rule : rules) {
      parts.push_back(rule->condition != nullptr
                          ? node_for(*rule->condition)
                          : tabulate(rule->columns, [&] { return rule->accepts(row_); }));
    }
    Node root = combine_all(Operation::kAnd, std::move(parts));
    if (budget_ < 0) return std::nullopt;
    Diagram diagram;
    diagram.cells_.assign(cells_.begin(), cells_.begin() + 2 * kChildren);
    budget_ = budget;
    std::vector<Level> from_last = levels_;
    std::ranges::sort(from_last, std::greater(), &Level::column);
    for (const Level& last : from_last) {
      diagram.prefixes_.push_back(
          {.last_column = last.column, .root = copy_to(diagram.cells_, root)});
      std::unordered_map<Node, Node> known;
      root = without(level_of_[layout_.cell_of(last.first).column], root, known);
      if (budget_ < 0) break;
    }
    diagram.path_.resize(levels_.size());
    diagram.levels_ = std::move(levels_);
    diagram.find_kinds();
    return diagram;
  }

 private:
  enum class Operation : std::uint8_t { kAnd, kOr, kSame };
  using Outcome = std::function<Node(std::int64_t, std::int64_t)>;
  struct Result {
    Node a = kFalse, b = kFalse, result = kFalse;
    Operation operation = Operation::kAnd;
  };

  [[nodiscard]] int level(Node node) const { return cells_[node + kLevel]; }
  [[nodiscard]] std::span<const Node> children(Node node) const {
    return std::span(cells_).subspan(node + kChildren, levels_[level(node)].size);
  }

  [[nodiscard]] Node child_of(Node node, int at, Value value) const {
    return level(node) == at ? cells_[node + kChildren + value] : node;
  }

  Node& slot_for(int at, std::span<const Node> wanted) {
    std::uint64_t hash = at;
    for (const Node child : wanted) hash = mixed(hash, child);
    for (hash = mixed(hash, 0);; ++hash) {
      Node& slot = unique_[hash & (unique_.size() - 1)];
      if (slot == kFalse || (level(slot) == at && std::ranges::equal(children(slot), wanted)))
        return slot;
    }
  }

  /// The node whose children are the last entries of `stack_`, which it takes off.
  Node make(int at) {
    const std::span<const Node> wanted = std::span(stack_).last(levels_[at].size);
    budget_ -= std::ssize(wanted) + kChildren;
    Node node = wanted.front();
    if (std::ranges::count(wanted, node) < std::ssize(wanted)) {
      Node& slot = slot_for(at, wanted);
      if (slot == kFalse) {
        slot = static_cast<Node>(cells_.size());
        cells_.insert(cells_.end(), {at, 0});
        cells_.insert(cells_.end(), wanted.begin(), wanted.end());
        ++nodes_;
      }
      node = slot;
      if (2 * nodes_ > unique_.size()) grow_tables();
    }
    stack_.resize(stack_.size() - wanted.size());
    return node;
  }

  void grow_tables() {
    for (const Node node : std::exchange(unique_, std::vector<Node>(2 * unique_.size()))) {
      if (node != kFalse) slot_for(level(node), children(node)) = node;
    }
    for (const Result& old : std::exchange(results_, std::vector<Result>(unique_.size() / 2))) {
      result_for(old.a, old.b) = old;
    }
  }

  Result& result_for(Node a, Node b) {
    return results_[mixed(mixed(0, a), b) & (results_.size() - 1)];
  }

  Node combine(Operation operation, Node a, Node b) {
    if (a > b) std::swap(a, b);
    if (a == b) return operation == Operation::kSame ? kTrue : a;
    if (a == kTrue) return operation == Operation::kOr ? kTrue : b;
    if (a == kFalse && operation == Operation::kOr) return b;
    if (budget_ < 0 || (a == kFalse && (operation == Operation::kAnd || b == kTrue))) return kFalse;
    const Result& known = result_for(a, b);
    if (known.a == a && known.b == b && known.operation == operation) return known.result;

    const int at = std::min(level(a), level(b));
    Node left = -1, right = -1, child = kFalse;
    for (int value = 0; value < levels_[at].size; ++value) {
      const Node next_left = child_of(a, at, value);
      const Node next_right = child_of(b, at, value);
      // Most values of a column are alike to the rules.
      if (next_left != left || next_right != right) {
        child = combine(operation, left = next_left, right = next_right);
      }
      stack_.push_back(child);
    }
    const Node result = make(at);
    result_for(a, b) = {.a = a, .b = b, .result = result, .operation = operation};
    return result;
  }

  /// From the bottom up, which keeps the partial results small.
  Node combine_all(Operation operation, std::vector<Node> parts) {
    std::ranges::stable_sort(parts, std::greater(), [&](Node part) { return level(part); });
    Node whole = operation == Operation::kOr ? kFalse : kTrue;
    for (const Node part : parts) whole = combine(operation, whole, part);
    return whole;
  }

  /// What holds for some value at the level `gone`.
  Node without(int gone, Node node, std::unordered_map<Node, Node>& known) {
    const int at = level(node);
    if (at > gone || budget_ < 0) return node;
    if (const auto found = known.find(node); found != known.end()) return found->second;
    Node any = kFalse;
    for (int value = 0; value < levels_[at].size; ++value) {
      if (at == gone) {
        any = combine(Operation::kOr, any, child_of(node, at, value));
      } else {
        stack_.push_back(without(gone, child_of(node, at, value), known));
      }
    }
    return known[node] = at == gone ? any : make(at);
  }

  /// Asks `accepts` about `row_` with every setting of the columns.
  Node tabulate(std::vector<Column> columns, const std::function<bool()>& accepts) {
    double settings = 1;
    for (const Column column : columns) settings *= levels_[level_of_[column]].size;
    if (settings > static_cast<double>(budget_)) {
      budget_ = -1;
      return kFalse;
    }
    std::ranges::sort(columns, {}, [&](Column column) { return level_of_[column]; });
    return tabulate_from(columns, accepts);
  }

  Node tabulate_from(std::span<const Column> columns, const std::function<bool()>& accepts) {
    if (columns.empty()) return accepts() ? kTrue : kFalse;
    const int at = level_of_[columns.front()];
    for (Value value = 0; value < levels_[at].size; ++value) {
      row_[columns.front()] = value;
      const Node child = tabulate_from(columns.subspan(1), accepts);
      stack_.push_back(child);
    }
    return make(at);
  }

  // Expressions are diagrams that end in numbers, or in "false" where they have no value. A sum
  // then has a node for each partial sum, where a table would have one for each setting.
  Node number(std::optional<std::int64_t> value) {
    if (!value) return kFalse;
    const auto [entry, is_new] = node_of_number_.emplace(*value, static_cast<Node>(cells_.size()));
    if (is_new) {
      budget_ -= kStepsPerEntry;
      cells_.insert(cells_.end(), {level(kTrue), static_cast<int>(numbers_.size())});
      numbers_.push_back(*value);
    }
    return entry->second;
  }

  Node node_for(const Expression& expression) {
    if (expression.kind == Expression::Kind::kConstant) return number(expression.numbers.front());
    if (expression.kind == Expression::Kind::kColumn) {
      for (const std::int64_t each : expression.numbers) stack_.push_back(number(each));
      return make(level_of_[expression.column]);
    }
    return between(expression.operands, [&](std::int64_t left, std::int64_t right) {
      return number(apply(expression.kind, left, right));
    });
  }

  Node between(const std::vector<Expression>& sides, const Outcome& outcome) {
    const Node left = node_for(sides.front());
    std::unordered_map<std::int64_t, Node> known;
    return pointwise(left, node_for(sides.back()), outcome, known);
  }

  Node pointwise(Node a, Node b, const Outcome& outcome,
                 std::unordered_map<std::int64_t, Node>& known) {
    if (a == kFalse || b == kFalse || budget_ < 0) return kFalse;
    const int at = std::min(level(a), level(b));
    if (at == level(kTrue))
      return outcome(numbers_[cells_[a + kVisit]], numbers_[cells_[b + kVisit]]);
    const std::int64_t pair = std::int64_t{a} << 32 | b;
    if (const auto found = known.find(pair); found != known.end()) return found->second;
    budget_ -= kStepsPerEntry;
    for (int value = 0; value < levels_[at].size; ++value) {
      stack_.push_back(pointwise(child_of(a, at, value), child_of(b, at, value), outcome, known));
    }
    return known[pair] = make(at);
  }

  Node node_for(const Condition& condition) {
    using Kind = Condition::Kind;
    if (condition.kind == Kind::kCompare) {
      return between(condition.sides, [&](std::int64_t left, std::int64_t right) {
        return related(left, condition.relation, right) ? kTrue : kFalse;
      });
    }
    if (condition.operands.empty()) {
      return tabulate(columns_of(condition), [&] { return holds(condition, row_); });
    }
    std::vector<Node> parts;
    parts.reserve(condition.operands.size());
    for (const Condition& operand : condition.operands) parts.push_back(node_for(operand));
    if (condition.kind == Kind::kNot) return combine(Operation::kSame, parts.front(), kFalse);
    return combine_all(condition.kind == Kind::kAll   ? Operation::kAnd
                       : condition.kind == Kind::kAny ? Operation::kOr
                                                      : Operation::kSame,
                       std::move(parts));
  }

  /// Leaves the partial results behind. The visit field remembers where a node has gone.
  Node copy_to(std::vector<int>& kept, Node node) {
    if (node <= kTrue) return node;
    if (cells_[node + kVisit] != 0) return cells_[node + kVisit];
    const auto copy = cells_[node + kVisit] = static_cast<Node>(kept.size());
    kept.resize(copy + kChildren + children(node).size());
    kept[copy + kLevel] = level(node);
    for (int place = copy + kChildren; const Node child : children(node)) {
      const Node moved = copy_to(kept, child);
      kept[place++] = moved;
    }
    return copy;
  }

  const Layout& layout_;
  std::vector<Level> levels_;
  std::vector<int> level_of_;  ///< by the model's column
  std::vector<Value> row_;
  std::vector<int> cells_;
  std::vector<Node> unique_, stack_;
  std::vector<Result> results_;        ///< a newer one replaces the one in its slot
  std::vector<std::int64_t> numbers_;  ///< the visit field of a number's node is its place here
  std::unordered_map<std::int64_t, Node> node_of_number_;
  std::size_t nodes_ = 0;
  std::int64_t budget_;
};

std::optional<Diagram> Diagram::build(const Layout& layout, std::vector<int> columns,
                                      std::span<const Rule* const> rules, std::int64_t budget) {
  return Builder(layout, narrow_order(layout, std::move(columns), rules), budget).build(rules);
}

void Diagram::find_kinds() {
  std::vector<std::vector<std::vector<Node>>> children;  // [level][value]
  Literal end = 0;
  for (const Level& level : levels_) {
    children.emplace_back(level.size);
    end = std::max(end, level.first + level.size);
  }
  for (std::size_t node = kTrue + kChildren; node < cells_.size();) {
    auto& of_level = children[cells_[node + kLevel]];
    node += kChildren;
    for (std::vector<Node>& of_value : of_level) of_value.push_back(cells_[node++]);
  }
  digits_.resize(end + 1);
  Question unit = 1;
  for (std::size_t at = 0; at < levels_.size(); ++at) {
    Level& level = levels_[at];
    std::map<std::vector<Node>, std::size_t> kinds;
    for (Value value = 0; value < level.size; ++value) {
      const auto [kind, is_new] = kinds.emplace(std::move(children[at][value]), kinds.size() + 1);
      if (is_new) level.one_of_each_kind.push_back(value);
      digits_[level.first + value + 1] = unit * kind->second;
    }
    if (__builtin_mul_overflow(unit, kinds.size() + 1, &unit)) unit = 0;
  }
  if (unit == 0) digits_.clear();
  if (unit != 0) memos_.resize(std::min(std::bit_ceil(8 * cells_.size()), kMostMemos));
}

template <bool RecordsPath>
bool Diagram::reaches_true(Node node, const Literal* row) {
  while (node > kTrue) {
    int* const fields = &cells_[node];
    const Level& level = levels_[fields[kLevel]];
    if (row[level.column] != kFree) {
      node = fields[kChildren + row[level.column] - level.first];
      --steps_left_;
      continue;
    }
    if (fields[kVisit] == visit_) return false;
    const int tries = RecordsPath ? level.size : static_cast<int>(level.one_of_each_kind.size());
    steps_left_ -= tries;
    if (steps_left_ < 0) return false;
    fields[kVisit] = visit_;
    Node refused = kFalse;
    for (int tried = 0; tried < tries; ++tried) {
      const Value value = RecordsPath ? (path_[fields[kLevel]] + tried) % level.size
                                      : level.one_of_each_kind[tried];
      const Node child = fields[kChildren + value];
      if (child != refused && child != kFalse && reaches_true<RecordsPath>(child, row)) {
        if (RecordsPath) path_[fields[kLevel]] = value;
        return true;
      }
      refused = child;
    }
    return false;
  }
  return node == kTrue;
}

Diagram::Answer Diagram::search(const Literal* row, int steps, bool records_path) {
  if (visit_ == std::numeric_limits<int>::max()) {
    for (std::size_t node = kTrue + kChildren; node < cells_.size();
         node += kChildren + levels_[cells_[node + kLevel]].size) {
      cells_[node + kVisit] = 0;
    }
    visit_ = 0;
  }
  ++visit_;
  steps_left_ = steps;
  std::size_t prefix = 0;
  while (!records_path && prefix + 1 < prefixes_.size() &&
         row[prefixes_[prefix].last_column] == kFree)
    ++prefix;
  const Node root = prefixes_[prefix].root;
  if (records_path ? reaches_true<true>(root, row) : reaches_true<false>(root, row))
    return Answer::kYes;
  return steps_left_ < 0 ? Answer::kUnknown : Answer::kNo;
}

Diagram::Answer Diagram::admits(const Literal* row, int steps) {
  if (digits_.empty()) return search(row, steps, false);
  Question question = 0;
  for (const Level& level : levels_) question += digits_[row[level.column] + 1];
  const auto folded = static_cast<kernels::Word>(question + 3 * (question >> kernels::kWordBits));
  Memo& memo = memos_[kernels::scramble(folded) & (memos_.size() - 1)];
  if (memo.question != question || memo.answer == Answer::kUnknown)
    memo = {.question = question, .answer = search(row, steps, false)};
  return memo.answer;
}

Diagram::Answer Diagram::complete(Literal* row, const Literal* preferred, kernels::Random& random) {
  for (std::size_t at = 0; at < levels_.size(); ++at) {
    const Level& level = levels_[at];
    if (row[level.column] != kFree) continue;
    path_[at] =
        preferred != nullptr ? preferred[level.column] - level.first : random.below(level.size);
  }
  const Answer answer = search(row, kLongSearch, true);
  for (std::size_t at = 0; answer == Answer::kYes && at < levels_.size(); ++at) {
    Literal& cell = row[levels_[at].column];
    if (cell == kFree) cell = levels_[at].first + path_[at];
  }
  return answer;
}

}  // namespace tway
