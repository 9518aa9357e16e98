#include "construct/orbits.hpp"

#include <algorithm>
#include <numeric>

namespace tway::construct {
namespace {

// Steps to the next set of columns below `limit`, in lexicographic order.
bool advance(std::span<int> set, int limit) {
  for (int i = std::ssize(set) - 1; i >= 0; --i) {
    if (set[i] + std::ssize(set) - i == limit) continue;
    std::iota(set.begin() + i, set.end(), set[i] + 1);
    return true;
  }
  return false;
}

}  // namespace

Orbits::Orbits(const Symmetry& symmetry)
    : strength(symmetry.shape.strength),
      shifts(symmetry.on_columns.elements(symmetry.shape.columns)),
      sets(least_sets(symmetry.on_columns, symmetry.shape.columns, strength)),
      sets_through(symmetry.shape.columns) {
  for (int set = 0; set < set_count(); ++set) {
    for (const int column : columns(set)) sets_through[column].push_back(set);
  }
  list_classes(symmetry);
}

void Orbits::list_classes(const Symmetry& symmetry) {
  const auto [t, k, v] = symmetry.shape;
  class_of.assign(power(v, t), -1);
  tuples.resize(class_of.size() * t);
  const std::vector<Permutation> renamings = symmetry.on_values.elements(v);
  for (int code = 0; code < std::ssize(class_of); ++code) {
    for (int i = t - 1, rest = code; i >= 0; --i, rest /= v) tuples[code * t + i] = rest % v;
    if (class_of[code] >= 0) continue;
    std::vector<int>& members = classes.emplace_back();
    for (const Permutation& name : renamings) {
      int image = 0;
      for (const int value : tuple(code)) image = image * v + name[value];
      if (class_of[image] < 0) members.push_back(image);
      class_of[image] = class_count() - 1;
    }
  }
}

std::vector<std::uint16_t> least_sets(const AffineGroup& group, int k, int t) {
  const std::vector<Permutation> shifts = group.elements(k);
  const int length = group.length;
  // The least set of an orbit starts a run, so only the shifts that bring a column there matter.
  std::vector<std::vector<const Permutation*>> to_start(k);
  for (const Permutation& shift : shifts) {
    for (int column = 0; column < group.moved(); ++column) {
      if (shift[column] % length == 0) to_start[column].push_back(&shift);
    }
  }
  std::vector<int> set(t);
  std::vector<int> image(t);
  const auto is_least = [&] {
    for (int i = 0; i < t && set[i] < set[0] + length; ++i) {
      for (const Permutation* shift : to_start[set[i]]) {
        for (int j = 0; j < t; ++j) image[j] = (*shift)[set[j]];
        std::ranges::sort(image);
        if (image < set) return false;
      }
    }
    return true;
  };
  std::vector<std::uint16_t> sets;
  for (int first = 0; first + t <= k; first += length) {
    std::iota(set.begin(), set.end(), first);
    do {
      if (is_least()) sets.insert(sets.end(), set.begin(), set.end());
    } while (advance(std::span(set).subspan(1), k));
  }
  return sets;
}

}  // namespace tway::construct
