// Types and bit tricks that the host and the device share.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define TWAY_SHARED __host__ __device__ inline
#else
#define TWAY_SHARED inline
#endif

namespace tway::kernels {

using Word = std::uint64_t;
inline constexpr int kWordBits = 64;

/// A value of a column. Literals are numbered straight through all columns.
using Literal = std::int32_t;
/// An empty cell, or the first literal of a tuple that has left its list.
inline constexpr Literal kFree = -1;

/// An amount of computing, in roughly nanoseconds of one core. It is counted, never timed.
using Cost = std::uint64_t;

template <class T>
TWAY_SHARED T least(T a, T b) {
  return b < a ? b : a;
}

template <class T>
TWAY_SHARED T most(T a, T b) {
  return a < b ? b : a;
}

TWAY_SHARED int words_for(int bits) { return (bits + kWordBits - 1) / kWordBits; }

TWAY_SHARED Word bit_of(int index) { return Word{1} << (index & (kWordBits - 1)); }

TWAY_SHARED int count_bits(Word word) {
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  return std::popcount(word);
#endif
}

/// The word must not be 0.
TWAY_SHARED int lowest_bit(Word word) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(word)) - 1;
#else
  return std::countr_zero(word);
#endif
}

/// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
TWAY_SHARED Word scramble(Word x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// A counter-based generator. Each `stream` is its own sequence, so that no draw depends on the
/// order in which tasks run.
class Random {
 public:
  TWAY_SHARED explicit Random(Word seed) : counter_(scramble(seed + kStep)) {}

  [[nodiscard]] TWAY_SHARED Random stream(Word index) const { return Random(counter_ ^ index); }

  TWAY_SHARED Word next() { return scramble(counter_ += kStep); }

  TWAY_SHARED int below(int bound) {
    return static_cast<int>(((next() >> 32) * static_cast<Word>(bound)) >> 32);
  }

 private:
  static constexpr Word kStep = 0x9e3779b97f4a7c15;
  Word counter_;
};

/// Tells the tuples of a goal apart, whatever the order of their literals.
TWAY_SHARED Word tuple_key(int term, const Literal* tuple, int size) {
  Word key = scramble(~static_cast<Word>(term));
  for (int i = 0; i < size; ++i) key += scramble(tuple[i] + 1);
  return key | 1;
}

}  // namespace tway::kernels
