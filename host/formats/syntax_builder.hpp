// Makes a `Syntax` tree of operands and operators in the order in which they are written
// (Dijkstra's shunting yard). Nothing recurses, so no input can exhaust the stack, and a tree that
// grows too deep is refused before anything walks it.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/notation.hpp"

namespace tway::formats {

class SyntaxBuilder {
 public:
  struct Operator {
    Syntax::Kind kind = Syntax::Kind::kAnd;
    int precedence = 0;  ///< higher binds tighter; 0 is an open parenthesis
    Relation relation = Relation::kEqual;
    Expression::Kind operation = Expression::Kind::kAdd;
  };

  static std::optional<Operator> binary_operator(std::string_view spelling);

  explicit SyntaxBuilder(const Text& file) : file_(file) {}

  void operand(Syntax atom);
  void binary(const Operator& next, std::size_t offset);
  void negation(std::size_t offset);
  void open(std::size_t offset);
  void close(std::size_t offset);
  /// Applies IN or LIKE to the last operand. `member` then adds to it.
  void postfix(Syntax::Kind kind, bool negated);
  void member(Syntax atom);
  /// The finished tree. The builder is then ready for another.
  Syntax take();

 private:
  struct Pending {
    Operator what;
    std::size_t offset = 0;
  };
  struct Tree {
    Syntax syntax;
    int depth = 1;
  };

  void push(const Operator& what, std::size_t offset);
  void reduce_from(int precedence);
  void wrap_last(const Operator& what);
  void check_depth(std::size_t depth, std::size_t limit, std::size_t offset) const;

  const Text& file_;
  std::vector<Pending> pending_;
  std::vector<Tree> trees_;
};

}  // namespace tway::formats
