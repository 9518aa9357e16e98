// Says which literals no valid row holds together with a prefix. Only literals in the group of the
// prefix's last literal can be in doubt, and only the prefix's part in that group matters. The
// solver has the last word; the rows that it finds and the reasons for its refusals are kept, in
// bounded memory, to spare later calls. They change the time, never an answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <unordered_map>
#include <vector>

#include "verify/layout.hpp"
#include "verify/literals.hpp"
#include "verify/row_solver.hpp"

namespace tway::verifier {

/// For one thread. A prefix is a valid tuple, and each candidate is known to be valid with the
/// prefix less its last literal.
class Oracle {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the hints need variety, not secrecy
  Oracle(const Layout& layout, RowSolver& solver) : layout_(layout), solver_(solver) {}

  /// Erases the candidates that remembered refusals rule out. Quick, but may leave some.
  void erase_known_impossible(std::span<const Literal> prefix, Literals& candidates);

  /// Exactly the candidates that no valid row holds with the prefix. If that is empty, all
  /// candidates must be of tied columns.
  Literals impossible(std::span<const Literal> prefix, const Literals& candidates);

 private:
  // A trie of refusals. A path is a tuple's last literal, then the others in order; its node has
  // the literals that cannot join that tuple.
  using Node = std::uint32_t;
  static constexpr Node kRoot = 0;
  static std::uint64_t edge(Node node, Literal literal) {
    return std::uint64_t{node} << 32 | static_cast<std::uint32_t>(literal);
  }

  Range select_relevant(std::span<const Literal> prefix);
  void erase_refused_below(Node node, Literal literal, std::size_t next,
                           Literals& candidates) const;
  void erase_witnessed(Literals& doubtful) const;
  bool solve_with_any(const Literals& candidates);
  const Literals& remember_row();
  void remember_refusal(std::size_t prefix_size, const Literals& refused);
  void steer_towards(const Literals& doubtful);

  const Layout& layout_;
  RowSolver& solver_;
  std::vector<Literal> relevant_;  // the prefix's literals in the group of its last one
  Literals doubtful_;

  std::vector<Literals> witnesses_;  // valid rows; a ring once it is full
  std::size_t rows_found_ = 0;
  std::unordered_map<std::uint64_t, Node> edges_;
  std::vector<Literals> refused_{1};  // by node
  std::size_t refusal_bytes_ = 0;
  std::minstd_rand random_;
};

}  // namespace tway::verifier
