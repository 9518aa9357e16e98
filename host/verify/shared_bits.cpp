#include "verify/shared_bits.hpp"

// These would only repeat the code of a neighbouring target.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "verify/shared_bits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tway::verifier::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

bool all_share_a_bit(const Strips& strips, int begin, int middle, int end) {
  const hn::CappedTag<std::uint32_t, kSharedBitsPadding / 4> tag;
  const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(tag));
  for (int i = begin; i < middle; ++i) {
    for (std::ptrdiff_t j = middle; j < end; j += 4 * lanes) {
      auto first = hn::Zero(tag);
      auto second = first;
      auto third = first;
      auto fourth = first;
      for (std::size_t strip = 0;; ++strip) {
        if (strip == strips.count) return false;
        const std::uint32_t* words = strips.words + strip * strips.size;
        const auto own = hn::Set(tag, words[i]);
        first = hn::OrAnd(first, own, hn::LoadU(tag, words + j));
        second = hn::OrAnd(second, own, hn::LoadU(tag, words + j + lanes));
        third = hn::OrAnd(third, own, hn::LoadU(tag, words + j + 2 * lanes));
        fourth = hn::OrAnd(fourth, own, hn::LoadU(tag, words + j + 3 * lanes));
        const auto least = hn::Min(hn::Min(first, second), hn::Min(third, fourth));
        if (hn::AllFalse(tag, hn::Eq(least, hn::Zero(tag)))) break;
      }
    }
  }
  return true;
}

}  // namespace
}  // namespace tway::verifier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tway::verifier {

HWY_EXPORT(all_share_a_bit);

bool all_share_a_bit(const Strips& strips, int begin, int middle, int end) {
  return HWY_DYNAMIC_DISPATCH(all_share_a_bit)(strips, begin, middle, end);
}

}  // namespace tway::verifier
#endif
