// Stored checkpoints hold this hash, so what goes into it for an existing kind of model must never
// change. Names and locations are left out: renaming a value does not make another job.
#include "engine/checkpoint.hpp"

namespace tway {
namespace {

class Hash {
 public:
  template <class... Items>
  void add_all(const Items&... items) {
    (add(items), ...);
  }
  [[nodiscard]] kernels::Word value() const { return value_; }

 private:
  template <class Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  void add(Number number) {
    value_ = kernels::scramble(value_ + 1) + static_cast<kernels::Word>(number);
  }
  template <std::ranges::sized_range List>
  void add(const List& list) {
    add(list.size());
    for (const auto& item : list) add(item);
  }
  void add(Cell cell) { add_all(cell.column, cell.value); }
  void add(const Expression& expression) {
    add_all(expression.kind, expression.column, expression.numbers, expression.operands);
  }
  void add(const Condition& condition) {
    add_all(condition.kind, condition.relation, condition.cell, condition.operands,
            condition.values, condition.sides);
  }
  void add(const Parameter& parameter) { add(parameter.values.size()); }
  void add(const HiddenColumn& column) { add(column.cases); }
  void add(const Constraint& constraint) { add(constraint.condition); }
  // Code cannot be hashed, so here the name has to stand for it.
  void add(const Predicate& predicate) { add_all(predicate.columns, predicate.name); }
  void add(char letter) { add(static_cast<unsigned char>(letter)); }
  void add(const Factor& factor) { add_all(factor.columns, factor.strength); }
  void add(const Term& term) { add_all(term.factors, term.unwanted); }

  kernels::Word value_ = 0;
};

}  // namespace

kernels::Word fingerprint(const Model& model) {
  Hash hash;
  hash.add_all(model.parameters, model.hidden, model.constraints, model.predicates, goal_of(model),
               model.required);
  return hash.value();
}

}  // namespace tway
