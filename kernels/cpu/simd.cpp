// The kernels on Highway's vectors. Highway includes this file once for each instruction set.
#include <cstring>

#include "kernels/cpu/pool.hpp"
#include "kernels/lane.hpp"

// The kernels use nothing that tells the other x86 targets from these, and keep vectors in arrays,
// which SVE and RVV do not allow.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#define TWAY_KERNEL inline
#define TWAY_HOT inline __attribute__((always_inline))
#define TWAY_LAMBDA __attribute__((always_inline))
#define TWAY_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace tway::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// kernels/lane.hpp says what each operation does.
class CpuLanes {
  using Tag = hn::ScalableTag<std::uint32_t>;
  using SignedTag = hn::RebindToSigned<Tag>;
  using WordTag = hn::ScalableTag<Word>;
  static constexpr int kWidth = static_cast<int>(hn::MaxLanes(Tag()));

 public:
  using Vec = hn::Vec<Tag>;
  static constexpr int kThreads = 1;
  static constexpr int kWordLanes = kWidth / 2;

  static constexpr int thread() { return 0; }
  static constexpr int width() { return kWidth; }

  static HWY_INLINE Vec zero() { return hn::Zero(Tag()); }
  static HWY_INLINE Vec both(Vec a, Vec b) { return hn::And(a, b); }
  static HWY_INLINE Vec either(Vec a, Vec b) { return hn::Or(a, b); }
  static HWY_INLINE Vec lesser(Vec a, Vec b) { return hn::Min(a, b); }
  static HWY_INLINE bool none_zero(Vec a) { return hn::AllFalse(Tag(), hn::Eq(a, zero())); }
  static HWY_INLINE Vec drop_lowest_bit(Vec a) { return hn::And(a, hn::Sub(a, hn::Set(Tag(), 1))); }
  static HWY_INLINE Vec shift_in_if_zero(Vec bits, Vec a) {
    return hn::Sub(hn::Add(bits, bits), hn::VecFromMask(Tag(), hn::Eq(a, zero())));
  }

  static HWY_INLINE Vec splat(const Word* word, int half) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const char*>(word) + half * sizeof bits, sizeof bits);
    return hn::Set(Tag(), bits);
  }

  static HWY_INLINE void split(const Word* words, Vec& low, Vec& high) {
    const Vec first = hn::BitCast(Tag(), hn::LoadU(WordTag(), words));
    const Vec second = hn::BitCast(Tag(), hn::LoadU(WordTag(), words + kWordLanes));
    low = hn::ConcatEven(Tag(), second, first);
    high = hn::ConcatOdd(Tag(), second, first);
  }

  static HWY_INLINE Vec keep_below(Vec bits, const int* limits, int base) {
    const SignedTag tag;
    const auto count = hn::Sub(hn::LoadU(tag, limits), hn::Set(tag, base));
    const auto shift = hn::Min(hn::Max(count, hn::Zero(tag)), hn::Set(tag, 31));
    const auto cut =
        hn::IfThenElseZero(hn::Lt(count, hn::Set(tag, 32)), hn::Shl(hn::Set(tag, -1), shift));
    return hn::AndNot(hn::BitCast(Tag(), cut), bits);
  }

  template <class Visit>
  static HWY_INLINE void for_each_lane(Vec bits, const Visit& visit) {
    Word lanes = hn::BitsFromMask(Tag(), hn::Ne(bits, zero()));
    if (lanes == 0) return;
    std::uint32_t each[kWidth];
    hn::StoreU(bits, Tag(), each);
    for (; lanes != 0; lanes &= lanes - 1) visit(lowest_bit(lanes), each[lowest_bit(lanes)]);
  }

  static HWY_INLINE int count_bits(Vec bits) {
    Word words[kWordLanes];
    hn::StoreU(hn::BitCast(WordTag(), bits), WordTag(), words);
    int count = 0;
    for (const Word word : words) count += kernels::count_bits(word);
    return count;
  }

  template <int kShift>
  static HWY_INLINE void swap_bits(Word* a, Word* b, Word low_bits) {
    const WordTag tag;
    const auto high = hn::LoadU(tag, a);
    const auto low = hn::LoadU(tag, b);
    const auto differing =
        hn::And(hn::Xor(hn::ShiftRight<kShift>(high), low), hn::Set(tag, low_bits));
    hn::StoreU(hn::Xor(high, hn::ShiftLeft<kShift>(differing)), tag, a);
    hn::StoreU(hn::Xor(low, differing), tag, b);
  }

#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  // These targets include BMI2.
  class Compress {
   public:
    explicit Compress(Word mask) : mask_(mask) {}
    HWY_INLINE Word operator()(Word word) const { return _pext_u64(word, mask_); }

   private:
    Word mask_;
  };
  static HWY_INLINE int nth_bit(Word word, int n) { return lowest_bit(_pdep_u64(bit_of(n), word)); }
#else
  using Compress = PortableCompress;
  static int nth_bit(Word word, int n) { return portable_nth_bit(word, n); }
#endif
};

#include "kernels/body/all.inl"
#include "kernels/cpu/team.inl"

}  // namespace
}  // namespace tway::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <algorithm>
#include <map>

namespace tway::kernels {

std::vector<CpuKernels> simd_kernels() {
  // Highway numbers its targets from the fastest up.
  std::map<std::int64_t, CpuKernels> built;
#define TWAY_ADD_TARGET(target, space) built[target] = space::kKernels;
  HWY_VISIT_TARGETS(TWAY_ADD_TARGET)
  const std::int64_t supported = hwy::SupportedTargets();
  std::vector<CpuKernels> usable;
  for (auto& [target, kernels] : built) {
    kernels.name = hwy::TargetName(target);
    if ((supported & target) != 0) usable.push_back(kernels);
  }
  return usable;
}

}  // namespace tway::kernels
#endif
