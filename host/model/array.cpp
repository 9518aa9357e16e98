#include "tway/array.hpp"

#include <fmt/format.h>

#include "tway/error.hpp"

namespace tway {

Array::Array(std::size_t width, std::vector<Value> cells)
    : width_(cells.empty() ? 0 : width), cells_(std::move(cells)) {
  if (!cells_.empty() && (width == 0 || cells_.size() % width != 0)) {
    throw Error(Error::Kind::kBadInput,
                fmt::format("{} cells do not make rows of {}", cells_.size(), width));
  }
}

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
