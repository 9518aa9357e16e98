#include "formats/syntax_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace tway::formats {
namespace {

using Kind = Syntax::Kind;
using Operator = SyntaxBuilder::Operator;

struct Spelled {
  std::array<std::string_view, 4> spellings;
  Operator meaning;
};

constexpr int kEquality = 4, kOrder = 5, kSum = 6, kProduct = 7;
constexpr Operator kNegation{.kind = Kind::kNot, .precedence = 8};

constexpr Operator comparing(int precedence, Relation relation) {
  return {.kind = Kind::kCompare, .precedence = precedence, .relation = relation};
}

constexpr Operator computing(int precedence, Expression::Kind operation) {
  return {.kind = Kind::kArithmetic, .precedence = precedence, .operation = operation};
}

constexpr auto kOperators = std::to_array<Spelled>({
    {{"=>", "->"}, {.kind = Kind::kImplies, .precedence = 1}},
    {{"<=>", "<->"}, {.kind = Kind::kIff, .precedence = 1}},
    {{"||", "|", "or", "OR"}, {.kind = Kind::kOr, .precedence = 2}},
    {{"&&", "&", "and", "AND"}, {.kind = Kind::kAnd, .precedence = 3}},
    {{"=", "=="}, comparing(kEquality, Relation::kEqual)},
    {{"!="}, comparing(kEquality, Relation::kNotEqual)},
    {{"<"}, comparing(kOrder, Relation::kLess)},
    {{"<="}, comparing(kOrder, Relation::kLessOrEqual)},
    {{">"}, comparing(kOrder, Relation::kGreater)},
    {{">="}, comparing(kOrder, Relation::kGreaterOrEqual)},
    {{"+"}, computing(kSum, Expression::Kind::kAdd)},
    {{"-"}, computing(kSum, Expression::Kind::kSubtract)},
    {{"*"}, computing(kProduct, Expression::Kind::kMultiply)},
    {{"/"}, computing(kProduct, Expression::Kind::kDivide)},
    {{"%"}, computing(kProduct, Expression::Kind::kRemainder)},
});

}  // namespace

std::optional<Operator> SyntaxBuilder::binary_operator(std::string_view spelling) {
  for (const Spelled& each : kOperators) {
    if (std::ranges::count(each.spellings, spelling) > 0) return each.meaning;
  }
  return std::nullopt;
}

void SyntaxBuilder::operand(Syntax atom) { trees_.push_back({.syntax = std::move(atom)}); }

void SyntaxBuilder::binary(const Operator& next, std::size_t offset) {
  reduce_from(next.precedence);
  push(next, offset);
}

void SyntaxBuilder::negation(std::size_t offset) { push(kNegation, offset); }

void SyntaxBuilder::open(std::size_t offset) { push({}, offset); }

void SyntaxBuilder::close(std::size_t offset) {
  reduce_from(1);
  if (pending_.empty()) file_.fail(offset, "this ')' has no '(' before it");
  pending_.pop_back();
}

void SyntaxBuilder::postfix(Syntax::Kind kind, bool negated) {
  reduce_from(kSum);
  wrap_last({.kind = kind});
  if (negated) negation(trees_.back().syntax.offset);
}

void SyntaxBuilder::member(Syntax atom) {
  trees_.back().syntax.operands.push_back(std::move(atom));
}

Syntax SyntaxBuilder::take() {
  reduce_from(1);
  if (!pending_.empty()) file_.fail(pending_.back().offset, "this '(' is never closed");
  Syntax whole = std::move(trees_.back().syntax);
  trees_.clear();
  return whole;
}

void SyntaxBuilder::push(const Operator& what, std::size_t offset) {
  pending_.push_back({.what = what, .offset = offset});
  // Generated files put parentheses around each link of a chain, which adds no depth to the tree.
  check_depth(pending_.size(), 25 * kMaxSyntaxDepth, offset);
}

void SyntaxBuilder::reduce_from(int precedence) {
  for (; !pending_.empty() && pending_.back().what.precedence >= precedence; pending_.pop_back()) {
    const auto& [what, offset] = pending_.back();
    if (what.kind == Kind::kNot) {
      wrap_last(what);
      trees_.back().syntax.offset = offset;
      continue;
    }
    Tree right = std::move(trees_.back());
    trees_.pop_back();
    Tree& left = trees_.back();
    const bool chains = what.kind == Kind::kAnd || what.kind == Kind::kOr;
    if (!chains || left.syntax.kind != what.kind) wrap_last(what);
    if (chains && right.syntax.kind == what.kind) {
      std::ranges::move(right.syntax.operands, std::back_inserter(left.syntax.operands));
    } else {
      left.syntax.operands.push_back(std::move(right.syntax));
      ++right.depth;
    }
    left.depth = std::max(left.depth, right.depth);
    check_depth(left.depth, kMaxSyntaxDepth, offset);
  }
}

void SyntaxBuilder::wrap_last(const Operator& what) {
  Tree& last = trees_.back();
  Syntax outer{.kind = what.kind,
               .offset = last.syntax.offset,
               .relation = what.relation,
               .operation = what.operation};
  outer.operands.push_back(std::move(last.syntax));
  last.syntax = std::move(outer);
  check_depth(++last.depth, kMaxSyntaxDepth, last.syntax.offset);
}

void SyntaxBuilder::check_depth(std::size_t depth, std::size_t limit, std::size_t offset) const {
  if (depth <= limit) return;
  file_.fail(offset, fmt::format("a constraint may nest at most {} deep", kMaxSyntaxDepth),
             Error::Kind::kTooLarge);
}

}  // namespace tway::formats
