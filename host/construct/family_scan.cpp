#include "construct/family_scan.hpp"

#include <algorithm>

namespace tway::construct {
namespace {

using kernels::kWordBits;
using kernels::Word;

// The last coordinate that is not 0, or -1.
int leading(const Vector& vector, int size) {
  while (size > 0 && vector[size - 1] == 0) --size;
  return size - 1;
}

}  // namespace

FamilyScan::FamilyScan(const Family& family, const Arithmetic& field)
    : family_(family),
      field_(field),
      strength_(family.layout.shape.strength),
      blocks_(family.layout.blocks()),
      width_(family.layout.shape.columns),
      columns_(width_),
      levels_((strength_ - 2) * blocks_ * width_),
      slopes_(blocks_ * width_),
      others_(blocks_ * (field.order() + 2)),
      covered_once_(family.layout.units.size()) {
  for (int unit = 0; unit < std::ssize(family.layout.units); ++unit) {
    unit_of_.insert(unit_of_.end(), family.layout.units[unit].blocks, unit);
  }
}

Cost FamilyScan::cost(const FamilyLayout& layout, int columns) {
  const int t = layout.shape.strength;
  const std::int64_t slopes = times(choose(columns - 1, t - 2), 7 + columns / (24 * (t - 2)));
  const std::int64_t nodes = times(choose(columns - 1, t - 3), 20 + layout.shape.values);
  return times(slopes + nodes + columns, layout.blocks());
}

void FamilyScan::run(int column, int columns) {
  uncovered_.clear();
  for (auto& sets : covered_once_) sets.clear();
  for (int position = 0; position < columns; ++position) columns_[position] = position;
  std::swap(columns_[column], columns_[columns - 1]);
  for (int block = 0; block < blocks_; ++block) {
    for (int position = 0; position < columns; ++position) {
      level(0, block)[position] = family_.vectors[block][columns_[position]];
    }
  }
  pick(0, columns - 1, columns - 1);
}

// Picks the column at `position`. The `count` positions below it remain.
void FamilyScan::pick(int depth, int position, int count) {
  picks_[depth] = columns_[position];
  if (depth == strength_ - 3) {
    find_slopes(depth, position, count);
    for (int first = 0; first < count; first += kWordBits) match_slopes(count, first);
    return;
  }
  project(depth, position, count);
  for (int next = strength_ - depth - 2; next < count; ++next) pick(depth + 1, next, next);
}

void FamilyScan::project(int depth, int position, int count) {
  const int size = strength_ - depth;
  for (int block = 0; block < blocks_; ++block) {
    const Vector* from = level(depth, block);
    Vector* to = level(depth + 1, block);
    const Vector pivot = from[position];
    const int lead = leading(pivot, size);
    if (lead < 0) {
      std::fill_n(to, count, Vector{});
      continue;
    }
    for (int other = 0; other < count; ++other) {
      const int factor = field_.root(pivot[lead], from[other][lead]);
      to[other] = from[other];
      for (int i = 0; i < lead; ++i) {
        to[other][i] = field_.add(from[other][i], field_.multiply(factor, pivot[i]));
      }
      to[other][lead] = from[other][size - 1];
    }
  }
}

// As `project` from three dimensions, keeping only the slope: q + 1 stands for the zero vector.
void FamilyScan::find_slopes(int depth, int position, int count) {
  const int blocks = blocks_;
  for (int block = 0; block < blocks; ++block) {
    const Vector* from = level(depth, block);
    const Vector pivot = from[position];
    const int lead = leading(pivot, 3);
    Element* slopes = &slopes_[block];
    if (lead < 0) {
      for (int other = 0; other < count; ++other) slopes[other * blocks] = field_.order() + 1;
      continue;
    }
    const int x = lead == 0 ? 1 : 0;
    const int y = lead == 2 ? 1 : 2;
    const Element* x_parts = field_.multiples(field_.root(pivot[lead], pivot[x]));
    const Element* y_parts = field_.multiples(field_.root(pivot[lead], pivot[y]));
    const Element* sums = field_.sums();
    const Element* roots = field_.roots();
    for (int other = 0; other < count; ++other) {
      const Vector& vector = from[other];
      const int a = sums[x_parts[vector[lead]] * kLargestFamilyField + vector[x]];
      const int b = sums[y_parts[vector[lead]] * kLargestFamilyField + vector[y]];
      slopes[other * blocks] = roots[a * kLargestFamilyField + b];
    }
  }
}

// Pairs each position with the lower ones in the word that starts at `first`.
void FamilyScan::match_slopes(int count, int first) {
  const int blocks = blocks_;
  const int zero = field_.order() + 1;
  const int last = std::min(count, first + kWordBits);
  std::ranges::fill(others_, 0);
  for (int block = 0; block < blocks; ++block) {
    Word* masks = &others_[block * (zero + 1)];
    for (int position = first; position < last; ++position) {
      masks[slopes_[position * blocks + block]] |= kernels::bit_of(position);
    }
    for (int slope = 0; slope < zero; ++slope) masks[slope] = ~(masks[slope] | masks[zero]);
    masks[zero] = 0;
  }
  for (int position = first + 1; position < count; ++position) {
    const Element* slopes = &slopes_[position * blocks];
    const auto covered_by = [&](int block, const Unit& unit) {
      const int twin = block + unit.blocks - 1;
      return others_[block * (zero + 1) + slopes[block]] |
             others_[twin * (zero + 1) + slopes[twin]];
    };
    Word once = 0;
    Word twice = position < first + kWordBits ? ~(kernels::bit_of(position) - 1) : 0;
    int block = 0;
    for (const Unit& unit : family_.layout.units) {
      const Word covered = covered_by(block, unit);
      twice |= once & covered;
      once |= covered;
      block += unit.blocks;
    }
    if (~twice == 0) continue;
    list(uncovered_, position, first, ~(once | twice));
    block = 0;
    for (const Unit& unit : family_.layout.units) {
      list(covered_once_[unit_of_[block]], position, first, covered_by(block, unit) & ~twice);
      block += unit.blocks;
    }
  }
}

void FamilyScan::list(std::vector<ColumnSet>& sets, int position, int first, Word partners) {
  for (; partners != 0; partners &= partners - 1) {
    ColumnSet& set = sets.emplace_back(picks_);
    set[strength_ - 2] = columns_[position];
    set[strength_ - 1] = columns_[first + kernels::lowest_bit(partners)];
  }
}

}  // namespace tway::construct
