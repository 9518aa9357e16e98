#pragma once

#include <cstddef>
#include <iosfwd>
#include <utility>
#include <vector>

namespace tway {

/// One of the n! orders of n items. Order i puts the first item at position i mod n within order
/// i / n of the rest, so 0 changes nothing.
class Permutation {
 public:
  Permutation(std::size_t items, std::size_t number) : items_(items), number_(number) {}

  /// The list may be longer than n. Throws `Error` if it is shorter.
  template <class T>
  std::vector<T> operator()(std::vector<T> list) const {
    std::vector<T> reordered;
    for (const std::size_t source : sources(list.size()))
      reordered.push_back(std::move(list[source]));
    return reordered;
  }

  [[nodiscard]] std::size_t number() const { return number_; }
  /// Writes where each item comes from, as in "[1, 0, 2]".
  friend std::ostream& operator<<(std::ostream& out, const Permutation& permutation);

 private:
  [[nodiscard]] std::vector<std::size_t> sources(std::size_t length) const;

  std::size_t items_;
  std::size_t number_;
};

}  // namespace tway
