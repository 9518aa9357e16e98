#include "algorithms/tuple_list.hpp"

#include <algorithm>
#include <numeric>

#include "engine/missing_list.hpp"

namespace tway {

void TupleList::push_back(std::span<const Literal> tuple) {
  literals_.insert(literals_.end(), tuple.begin(), tuple.end());
  literals_.insert(literals_.end(), width_ - tuple.size(), padding_);
  ++revision_;
}

void TupleList::remove(std::size_t index) {
  for (int i = width_ - 1; i >= 0; --i) {
    literals_[index * width_ + i] = literals_.back();
    literals_.pop_back();
  }
  ++revision_;
}

void TupleList::remove_held(const std::vector<std::uint8_t>& held) {
  tway::remove_held(literals_, width_, held);
  ++revision_;
}

void TupleList::index() {
  const int width = width_;
  const int step = rest_width();
  first_rest_.assign(padding_ + 3, 0);
  for (const Literal literal : literals_) first_rest_[literal + 2] += step;
  std::partial_sum(first_rest_.begin(), first_rest_.end(), first_rest_.begin());
  rests_.assign(first_rest_.back(), padding_);
  for (const Literal *tuple = literals_.data(), *end = tuple + literals_.size(); tuple != end;
       tuple += width) {
    for (int i = 0; i < width; ++i) {
      Literal* rest = &rests_[first_rest_[tuple[i] + 1]];
      first_rest_[tuple[i] + 1] += step;
      for (int j = 0; j < width - 1; ++j) rest[j] = tuple[j < i ? j : j + 1];
    }
  }
  indexed_revision_ = revision_;
}

}  // namespace tway
