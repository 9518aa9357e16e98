// The orbits of a symmetry: one column set from each orbit of sets, and the classes into which the
// group on values sorts a set's tuples. A tuple's code has its values as digits, the first highest.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "construct/symmetry.hpp"

namespace tway::construct {

/// The least set of t of the k columns in each orbit, one after another.
std::vector<std::uint16_t> least_sets(const AffineGroup& group, int k, int t);

struct Orbits {
  explicit Orbits(const Symmetry& symmetry);

  [[nodiscard]] int set_count() const { return std::ssize(sets) / strength; }
  [[nodiscard]] int class_count() const { return std::ssize(classes); }
  [[nodiscard]] std::span<const std::uint16_t> columns(int set) const {
    return std::span(sets).subspan(set * strength, strength);
  }
  [[nodiscard]] std::span<const int> tuple(int code) const {
    return std::span(tuples).subspan(code * strength, strength);
  }

  int strength;
  /// The elements of the group on columns.
  std::vector<Permutation> shifts;
  /// Each set's columns, in rising order.
  std::vector<std::uint16_t> sets;
  /// For each column, the sets that hold it.
  std::vector<std::vector<int>> sets_through;
  std::vector<int> tuples;
  std::vector<int> class_of;
  /// The codes in each class.
  std::vector<std::vector<int>> classes;

 private:
  void list_classes(const Symmetry& symmetry);
};

}  // namespace tway::construct
