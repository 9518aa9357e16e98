// Checks 64 rows at a time, so that a model with many constraints is read once for all of them.
#include <algorithm>
#include <cstdint>

#include "tway/model.hpp"

namespace tway {
namespace {

using Bits = std::uint64_t;
constexpr std::size_t kBlockRows = 64;
// Past this, a search for each row is quicker.
constexpr std::size_t kMostValuesByBits = 16 * kBlockRows;

class Block {
 public:
  explicit Block(const Model& model) : model_(model) {
    for (Column column = 0; column < model.column_count(); ++column) {
      first_.push_back(holders_.size());
      holders_.resize(holders_.size() + model.value_count(column));
    }
  }

  /// A bit for each of the rows from `first` on that is complete and meets every constraint.
  Bits check(const Array& rows, std::size_t first) {
    Bits valid = 0;
    rows_.clear();
    for (std::size_t row = first; row < std::min(first + kBlockRows, rows.size()); ++row) {
      const bool complete = std::ranges::count(rows[row], kUnset) == 0;
      valid |= Bits{complete} << rows_.size();
      rows_.push_back(complete ? with_hidden_columns(model_, rows[row]) : std::vector<Value>());
    }
    flip_holders();
    for (const Constraint& constraint : model_.constraints) valid &= meeting(constraint.condition);
    flip_holders();
    return valid;
  }

 private:
  void flip_holders() {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (std::size_t column = 0; column < rows_[row].size(); ++column)
        holders_[first_[column] + rows_[row][column]] ^= Bits{1} << row;
    }
  }

  [[nodiscard]] Bits meeting(const Condition& condition) const {
    using Kind = Condition::Kind;
    Bits bits = 0;
    switch (condition.kind) {
      case Kind::kIs:
        return holders_[first_[condition.cell.column] + condition.cell.value];
      case Kind::kNot:
        return ~meeting(condition.operands.front());
      case Kind::kAll:
        for (const Condition& operand : condition.operands) bits |= ~meeting(operand);
        return ~bits;
      case Kind::kAny:
        for (const Condition& operand : condition.operands) bits |= meeting(operand);
        return bits;
      case Kind::kIff:
        return ~(meeting(condition.operands.front()) ^ meeting(condition.operands.back()));
      case Kind::kIn:
        if (condition.values.size() > kMostValuesByBits) break;
        for (const Value value : condition.values)
          bits |= holders_[first_[condition.cell.column] + value];
        return bits;
      case Kind::kCompare:
        break;
    }
    for (std::size_t row = 0; row < rows_.size(); ++row)
      bits |= Bits{!rows_[row].empty() && holds(condition, rows_[row])} << row;
    return bits;
  }

  const Model& model_;
  std::vector<std::size_t> first_;  ///< for each column, where its values start in `holders_`
  std::vector<Bits> holders_;
  std::vector<std::vector<Value>> rows_;  ///< with hidden columns; empty if not complete
};

}  // namespace

std::vector<bool> surely_valid(const Model& model, const Array& rows) {
  std::vector<bool> valid(rows.size());
  if (model.constraints.empty() || !model.predicates.empty()) return valid;
  Block block(model);
  for (std::size_t first = 0; first < rows.size(); first += kBlockRows) {
    const Bits bits = block.check(rows, first);
    for (std::size_t row = first; row < std::min(first + kBlockRows, rows.size()); ++row)
      valid[row] = (bits >> (row - first) & 1) != 0;
  }
  return valid;
}

}  // namespace tway
