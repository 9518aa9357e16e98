#include "tway/array.hpp"

#include <fmt/format.h>

#include "tway/error.hpp"

namespace tway {

void Array::push_back(Row row) {
  if (row.empty()) throw Error(Error::Kind::kBadInput, "a row needs at least one cell");
  if (cells_.empty()) width_ = row.size();
  if (row.size() != width_) {
    throw Error(Error::Kind::kBadInput,
                fmt::format("row {} has {} cells, but the rows before it have {}", size() + 1,
                            row.size(), width_));
  }
  cells_.insert(cells_.end(), row.begin(), row.end());
}

}  // namespace tway
