// The valid rows of one group of columns as a reduced decision diagram with an edge for each value
// (Bryant, 1986). Every node but "false" leads to "true", so a partial row can be completed exactly
// when some path agrees with it, and finding the path seldom takes more than a step for each
// column.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "constraints/rule.hpp"

namespace tway {

class Diagram {
 public:
  enum class Answer : std::uint8_t { kNo, kYes, kUnknown };

  /// About what propagation and a call to the solver cost. Those also learn from a refusal.
  static constexpr int kLongSearch = 4'000;

  /// `columns` are all that the rules mention. Nothing if it takes more than `budget` steps, each
  /// of which keeps about eight bytes until the end.
  static std::optional<Diagram> build(const Layout& layout, std::vector<int> columns,
                                      std::span<const Rule* const> rules, std::int64_t budget);

  /// Whether the group's free cells can be filled. It gives up after about `steps` edges.
  Answer admits(const Literal* row, int steps = kLongSearch);
  /// The same, and if so it fills them, from `preferred` (which may be null) where it can.
  Answer complete(Literal* row, const Literal* preferred, kernels::Random& random);

 private:
  class Builder;
  struct Level {
    int column = 0;
    Literal first = 0;
    int size = 0;
    /// Values are of one kind if no node tells them apart.
    std::vector<Value> one_of_each_kind{};
  };
  /// A partial row as one number, with a digit for the kind of each cell.
  __extension__ using Question = unsigned __int128;
  struct Memo {
    Question question = 0;
    Answer answer = Answer::kUnknown;
  };
  /// A node is an index into `cells_`, where its fields are followed by a child for each value.
  using Node = int;
  static constexpr int kLevel = 0, kVisit = 1, kChildren = 2;
  static constexpr Node kFalse = 0, kTrue = kChildren;

  struct Prefix {
    int last_column = 0;
    Node root = kFalse;
  };

  void find_kinds();
  Answer search(const Literal* row, int steps, bool records_path);
  template <bool RecordsPath>
  bool reaches_true(Node node, const Literal* row);

  std::vector<Level> levels_;
  std::vector<int> cells_;
  /// The whole group first, then without its last column, and so on. A growing row has nothing in
  /// its later columns, and a search that has to try their values is many times slower.
  std::vector<Prefix> prefixes_;
  std::vector<Question> digits_;  ///< for each literal, after one for `kFree`; empty if too wide
  std::vector<Memo> memos_;       ///< a newer one replaces the one in its slot
  int visit_ = 0;                 ///< marks the nodes from which the search at hand has failed
  int steps_left_ = 0;
  std::vector<Value> path_;  ///< for each level, the value to try first and then the one taken
};

}  // namespace tway
