#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

namespace tway {

/// A column's position in its model, from 0.
using Column = std::int32_t;
/// A value's position in its column, from 0.
using Value = std::int32_t;
/// A cell of a partial row that has no value yet.
inline constexpr Value kUnset = -1;

/// One value for each parameter, in model order.
using Row = std::span<const Value>;

/// Rows of equal width, stored flat. A range of `Row`.
class Array {
 public:
  class Iterator {
   public:
    using value_type = Row;
    using difference_type = std::ptrdiff_t;
    using iterator_concept = std::forward_iterator_tag;

    Iterator() = default;
    Iterator(const Array* array, std::size_t row) : array_(array), row_(row) {}
    Row operator*() const { return (*array_)[row_]; }
    Iterator& operator++() {
      ++row_;
      return *this;
    }
    Iterator operator++(int) { return {array_, row_++}; }
    bool operator==(const Iterator&) const = default;

   private:
    const Array* array_ = nullptr;
    std::size_t row_ = 0;
  };

  Array() = default;
  Array(std::initializer_list<std::vector<Value>> rows) {
    for (const auto& row : rows) push_back(row);
  }
  /// Takes over rows that lie one after the other. Throws `Error` if the last is cut short.
  Array(std::size_t width, std::vector<Value> cells);

  /// The first row sets the width. Throws `Error` if a later one differs.
  void push_back(Row row);

  [[nodiscard]] std::size_t size() const { return width_ == 0 ? 0 : cells_.size() / width_; }
  [[nodiscard]] bool empty() const { return cells_.empty(); }
  [[nodiscard]] std::size_t width() const { return width_; }
  Row operator[](std::size_t row) const { return Row(cells_).subspan(row * width_, width_); }
  [[nodiscard]] std::span<Value> edit(std::size_t row) {
    return std::span(cells_).subspan(row * width_, width_);
  }
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size()}; }
  bool operator==(const Array&) const = default;

 private:
  std::size_t width_ = 0;
  std::vector<Value> cells_;
};

}  // namespace tway
