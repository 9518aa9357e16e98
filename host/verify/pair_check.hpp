// A shortcut through the last two levels of the walk, for the usual case that nothing is missing.
// Each literal gets a word with a bit for each of 32 rows, a strip; two literals share a row if
// their words share a bit. The first strip settles most pairs, and more are made only on demand.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "verify/literals.hpp"
#include "verify/table.hpp"

namespace tway::verifier {

/// For one thread.
class PairCheck {
 public:
  explicit PairCheck(const Table& table) : table_(table) {}

  /// The questions that follow are about these rows and literals, which must outlive them. There
  /// must be at least one literal.
  void start(Rows rows, const Literals& literals);

  /// True only if each of the literals in `column` shares a row with each of those after the
  /// column. False says nothing.
  bool meets_all_later(Range column);

 private:
  bool add_strip();

  const Table& table_;
  const Literals* literals_ = nullptr;
  Rows rows_left_;
  // What a strip has words for. Those of literals outside the set are all ones, so as to pass.
  Range span_;
  std::size_t strip_size_ = 0;
  std::size_t strip_count_ = 0;
  std::vector<std::uint32_t> strips_;
};

}  // namespace tway::verifier
