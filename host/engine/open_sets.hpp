// The sets of columns of a table that may still lack a tuple.
//
// In a tall array of unequal columns, most sets are complete after a small part of the rows. Each
// set keeps a cursor at its first unsettled tuple, so all reviews together cost one pass over the
// table, and a row need look up only the sets that are left.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/tuple_index.hpp"

namespace tway {

class OpenSets {
 public:
  using Rank = TupleIndex::Rank;

  OpenSets(const Layout& layout, const TupleIndex& index);

  /// Whether `ranks` is now quicker than `TupleIndex::ranks`.
  [[nodiscard]] bool are_few() const { return 4 * cursors_.size() < all_picks_; }

  /// The ranks of a row's tuples in the open sets. They last until the next call.
  std::span<Rank> ranks(const Literal* row);

  /// Closes the sets whose tuples are all settled. A tuple that is settled once must stay so.
  void review(const std::function<bool(Rank, const Literal*)>& is_settled);

 private:
  bool advance(Literal* cursor) const;

  const Layout& layout_;
  int picks_;
  std::size_t size_, all_picks_;
  std::vector<std::vector<std::uint64_t>> weights_;  ///< [pick][literal]
  std::vector<Literal> cursors_;                     ///< set after set
  std::vector<int> places_;  ///< for each pick of a cursor, its index in `row_weights_`
  std::vector<std::uint64_t> row_weights_;  ///< [column][pick]
  std::vector<Rank> ranks_;
};

}  // namespace tway
