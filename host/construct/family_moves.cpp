#include "construct/family_moves.hpp"

#include <algorithm>
#include <utility>

namespace tway::construct {
namespace {

// Bounds the time of a step in large fields.
constexpr int kMostChoices = 600;

int shared_coordinates(const FamilyLayout& layout, const Unit& unit) {
  return unit.blocks == 1 ? layout.shape.strength - 1 : unit.shared;
}

}  // namespace

FamilyMoves::FamilyMoves(Family& family, const Arithmetic& field, int unit)
    : family_(family),
      field_(field),
      strength_(family.layout.shape.strength),
      unit_(family.layout.units[unit]) {
  for (int earlier = 0; earlier < unit; ++earlier) {
    first_block_ += family.layout.units[earlier].blocks;
  }
  for (auto& roots : roots_) roots.resize(kMostChoices);
}

Cost FamilyMoves::cost(const FamilyLayout& layout, const Unit& unit) {
  const auto [t, k, q] = layout.shape;
  int choices = layout.affine ? 1 : 2;
  for (int i = 1; i < shared_coordinates(layout, unit) && choices * q <= kMostChoices; ++i) {
    choices *= q;
  }
  return unit.blocks * (70 + t * t * t + 2 * choices);
}

void FamilyMoves::open(int column, Random& random) {
  const int q = field_.order();
  const int shared = shared_coordinates(family_.layout, unit_);
  column_ = column;
  // A multiple of a vector is as good as the vector, so the first coordinate is only 0 or 1.
  open_.assign(family_.layout.affine ? 0 : 1, 0);
  choices_ = family_.layout.affine ? 1 : 2;
  const int start = random.below(shared - 1);
  for (int i = 0; i < shared - 1 && choices_ * q <= kMostChoices; ++i, choices_ *= q) {
    open_.push_back(1 + (start + i) % (shared - 1));
  }
  current_ = 0;
  for (int i = std::ssize(open_) - 1; i >= 0; --i) {
    current_ = current_ * radix(open_[i]) + vector(0)[open_[i]];
  }
  for (int twin = 0; twin < unit_.blocks; ++twin) {
    own_[twin] = shared + random.below(strength_ - shared);
    current_ = current_ * q + vector(twin)[own_[twin]];
  }
  penalties_.assign(choices_ * power(q, unit_.blocks), 0);
  counted_.clear();
}

void FamilyMoves::solve(int twin, const Vector& form) {
  Vector fixed = vector(twin);
  fixed[own_[twin]] = 0;
  for (const int coordinate : open_) fixed[coordinate] = 0;
  Element* values = roots_[twin].data();
  values[0] = field_.dot(form, fixed, strength_);
  int size = 1;
  for (const int coordinate : open_) {
    const int digits = radix(coordinate);
    for (int digit = 1; digit < digits; ++digit) {
      const Element* sums =
          field_.sums() + field_.multiply(form[coordinate], digit) * kLargestFamilyField;
      for (int i = 0; i < size; ++i) values[digit * size + i] = sums[values[i]];
    }
    size *= digits;
  }
  const Element* roots = field_.roots() + form[own_[twin]] * kLargestFamilyField;
  for (int i = 0; i < size; ++i) values[i] = roots[values[i]];
}

void FamilyMoves::count(const ColumnSet& set, int weight) {
  const int q = field_.order();
  Counted& counted = counted_.emplace_back();
  counted.set = set;
  bool one_root_each = true;
  for (int twin = 0; twin < unit_.blocks; ++twin) {
    counted.normals[twin] = field_.normal(family_.vectors[first_block_ + twin], set, strength_);
    solve(twin, counted.normals[twin]);
    one_root_each = one_root_each && counted.normals[twin][own_[twin]] != 0;
  }
  const int choices = choices_;
  const Element* xs = roots_[0].data();
  const Element* ys = roots_[1].data();
  int* penalties = penalties_.data();
  if (one_root_each && unit_.blocks == 1) {
    for (int i = 0; i < choices; ++i) penalties[i * q + xs[i]] += weight;
  } else if (one_root_each) {
    for (int i = 0; i < choices; ++i) penalties[(i * q + xs[i]) * q + ys[i]] += weight;
  } else {
    const auto range = [q](int root) {
      return root < q ? std::pair(root, root + 1) : std::pair(0, root == q ? 0 : q);
    };
    const int stride = unit_.blocks == 1 ? 1 : q;
    for (int i = 0; i < choices; ++i) {
      const auto [y_first, y_last] = unit_.blocks == 1 ? std::pair(0, 1) : range(ys[i]);
      for (auto [x, x_last] = range(xs[i]); x < x_last; ++x) {
        for (int y = y_first; y < y_last; ++y) penalties[(i * q + x) * stride + y] += weight;
      }
    }
  }
}

void FamilyMoves::apply(int move, std::vector<ColumnSet>& uncovered) {
  const int last = unit_.blocks - 1;
  for (int twin = last; twin >= 0; --twin, move /= field_.order()) {
    vector(twin)[own_[twin]] = move % field_.order();
  }
  for (const int coordinate : open_) {
    vector(0)[coordinate] = vector(last)[coordinate] = move % radix(coordinate);
    move /= radix(coordinate);
  }
  for (const Counted& counted : counted_) {
    if (field_.dot(counted.normals[0], vector(0), strength_) == 0 &&
        field_.dot(counted.normals[last], vector(last), strength_) == 0) {
      uncovered.push_back(counted.set);
    }
  }
}

}  // namespace tway::construct
