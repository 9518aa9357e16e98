// The word operations of the kernels, for a worker whose threads hold one 32-bit lane each: a warp,
// or, with one thread, the scalar reference. kernels/cpu/simd.cpp has the same for vectors.
#pragma once

#include "kernels/base.hpp"

namespace tway::kernels {

/// Moves the bits of a word that a mask selects down to its low end, like x86's PEXT. The work on
/// the mask is done once (Warren, Hacker's Delight, section 7-4).
class PortableCompress {
 public:
  TWAY_SHARED explicit PortableCompress(Word mask) : mask_(mask) {
    Word gaps = ~mask << 1;
    for (int round = 0; round < kRounds; ++round) {
      Word odd = gaps;
      for (int shift = 1; shift < kWordBits; shift *= 2) odd ^= odd << shift;
      moving_[round] = odd & mask;
      mask = (mask ^ moving_[round]) | (moving_[round] >> (1 << round));
      gaps &= ~odd;
    }
  }

  TWAY_SHARED Word operator()(Word word) const {
    word &= mask_;
    for (int round = 0; round < kRounds; ++round) {
      const Word moving = word & moving_[round];
      word = (word ^ moving) | (moving >> (1 << round));
    }
    return word;
  }

 private:
  static constexpr int kRounds = 6;
  Word mask_;
  Word moving_[kRounds] = {};
};

/// The position of the set bit that has `n` set bits below it.
TWAY_SHARED int portable_nth_bit(Word word, int n) {
  int position = 0;
  for (int half = kWordBits / 2; half > 0; half /= 2) {
    const int below = count_bits((word >> position) & ((Word{1} << half) - 1));
    if (n >= below) {
      n -= below;
      position += half;
    }
  }
  return position;
}

template <int kWorkerThreads>
class ThreadLanes {
 public:
  using Vec = std::uint32_t;
  using Compress = PortableCompress;
  static constexpr int kThreads = kWorkerThreads;
  /// How many 64-bit words one thread handles at once.
  static constexpr int kWordLanes = 1;

  TWAY_SHARED explicit ThreadLanes(int thread = 0) : thread_(thread) {}

  [[nodiscard]] TWAY_SHARED int thread() const { return kThreads == 1 ? 0 : thread_; }
  /// The lanes of the whole worker.
  static TWAY_SHARED int width() { return kThreads; }

  static TWAY_SHARED Vec zero() { return 0; }
  static TWAY_SHARED Vec both(Vec a, Vec b) { return a & b; }
  static TWAY_SHARED Vec either(Vec a, Vec b) { return a | b; }
  static TWAY_SHARED Vec lesser(Vec a, Vec b) { return least(a, b); }
  /// Of the lanes that this thread holds. The threads of a worker may part ways on it.
  static TWAY_SHARED bool none_zero(Vec a) { return a != 0; }
  static TWAY_SHARED Vec drop_lowest_bit(Vec a) { return a & (a - 1); }
  static TWAY_SHARED Vec shift_in_if_zero(Vec bits, Vec a) { return 2 * bits + (a == 0 ? 1 : 0); }

  /// One half of one word, in every lane.
  static TWAY_SHARED Vec splat(const Word* word, int half) {
    return static_cast<Vec>(*word >> (32 * half));
  }
  /// The halves of one word for each lane.
  TWAY_SHARED void split(const Word* words, Vec& low, Vec& high) const {
    low = splat(words + thread(), 0);
    high = splat(words + thread(), 1);
  }
  /// Keeps the bits i of each lane for which `base + i` is below that lane's limit.
  [[nodiscard]] TWAY_SHARED Vec keep_below(Vec bits, const int* limits, int base) const {
    const int count = least(most(limits[thread()] - base, 0), 32);
    return bits & static_cast<Vec>((Word{1} << count) - 1);
  }
  /// Calls `visit(lane, bits)` for the lanes that are not zero.
  template <class Visit>
  TWAY_SHARED void for_each_lane(Vec bits, const Visit& visit) const {
    if (bits != 0) visit(thread(), bits);
  }

  /// In the lanes that this thread holds.
  static TWAY_SHARED int count_bits(Vec bits) { return kernels::count_bits(bits); }
  static TWAY_SHARED int nth_bit(Word word, int n) { return portable_nth_bit(word, n); }

  /// Swaps the bits of `b` that `low_bits` selects with those `kShift` higher in `a`.
  template <int kShift>
  static TWAY_SHARED void swap_bits(Word* a, Word* b, Word low_bits) {
    const Word differing = ((*a >> kShift) ^ *b) & low_bits;
    *a ^= differing << kShift;
    *b ^= differing;
  }

 private:
  int thread_;
};

}  // namespace tway::kernels
