// Tuples in host memory, padded to one width, with an index by literal that is made when needed.
#pragma once

#include <span>
#include <vector>

#include "constraints/layout.hpp"

namespace tway {

class TupleList {
 public:
  /// `padding` is the highest literal.
  TupleList(int width, Literal padding, std::vector<Literal> literals = {})
      : width_(width), padding_(padding), literals_(std::move(literals)) {}

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] std::size_t size() const { return literals_.size() / width_; }
  [[nodiscard]] bool empty() const { return literals_.empty(); }
  [[nodiscard]] const std::vector<Literal>& literals() const { return literals_; }
  /// Rises with each change.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  std::span<const Literal> operator[](std::size_t index) const {
    return {&literals_[index * width_], static_cast<std::size_t>(width_)};
  }

  /// Pads it.
  void push_back(std::span<const Literal> tuple);
  /// The last one takes its place.
  void remove(std::size_t index);
  /// Removes those whose literals all have a flag in `held`.
  void remove_held(const std::vector<std::uint8_t>& held);

  /// The rest of each tuple that has `literal`, one after the other. A tuple of one has the
  /// padding as its rest.
  std::span<const Literal> rests(Literal literal) {
    if (indexed_revision_ != revision_) index();
    return {rests_.data() + first_rest_[literal], rests_.data() + first_rest_[literal + 1]};
  }
  [[nodiscard]] int rest_width() const { return width_ == 1 ? 1 : width_ - 1; }

 private:
  void index();

  int width_;
  Literal padding_;
  std::vector<Literal> literals_, rests_;
  std::vector<std::size_t> first_rest_;
  std::uint64_t revision_ = 1, indexed_revision_ = 0;
};

}  // namespace tway
