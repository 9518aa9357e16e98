#include "engine/open_sets.hpp"

#include <algorithm>

namespace tway {

OpenSets::OpenSets(const Layout& layout, const TupleIndex& index)
    : layout_(layout),
      picks_(index.strength()),
      size_(index.size()),
      weights_(index.weights()),
      cursors_(index.column_sets()),
      row_weights_(static_cast<std::size_t>(layout.columns()) * picks_) {
  all_picks_ = cursors_.size();
  for (Literal& cursor : cursors_) cursor = layout.first(cursor);
}

std::span<OpenSets::Rank> OpenSets::ranks(const Literal* row) {
  const int picks = picks_;
  for (int column = 0; column < layout_.columns(); ++column) {
    for (int pick = 0; pick < picks; ++pick) {
      row_weights_[column * picks + pick] =
          row[column] == kFree ? TupleIndex::kNoRank : weights_[pick][row[column]];
    }
  }
  std::size_t count = 0;
  for (const int *place = places_.data(), *end = place + places_.size(); place != end;) {
    std::uint64_t rank = 0;
    for (int pick = 0; pick < picks; ++pick) rank += row_weights_[*place++];
    ranks_[count] = static_cast<Rank>(rank);
    count += rank < size_ ? 1 : 0;
  }
  return std::span(ranks_).first(count);
}

bool OpenSets::advance(Literal* cursor) const {
  for (int pick = 0; pick < picks_; ++pick) {
    const int column = layout_.column_of(cursor[pick]);
    if (++cursor[pick] < layout_.end(column)) return true;
    cursor[pick] = layout_.first(column);
  }
  return false;
}

void OpenSets::review(const std::function<bool(Rank, const Literal*)>& is_settled) {
  places_.clear();
  for (std::size_t at = 0; at < cursors_.size(); at += picks_) {
    Literal* cursor = &cursors_[at];
    bool open = false;
    do {
      std::uint64_t rank = 0;
      for (int pick = 0; pick < picks_; ++pick) rank += weights_[pick][cursor[pick]];
      open = rank < size_ && !is_settled(static_cast<Rank>(rank), cursor);
    } while (!open && advance(cursor));
    for (int pick = 0; open && pick < picks_; ++pick) {
      cursors_[places_.size()] = cursor[pick];
      places_.push_back(layout_.column_of(cursor[pick]) * picks_ + pick);
    }
  }
  cursors_.resize(places_.size());
  ranks_.resize(places_.size() / picks_);
}

}  // namespace tway
