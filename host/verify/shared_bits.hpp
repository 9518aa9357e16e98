// The verifier's one vector loop, compiled for each instruction set and chosen at run time.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tway::verifier {

/// `count` strips of `size` words each, one after another.
struct Strips {
  const std::uint32_t* words = nullptr;
  std::size_t size = 0;
  std::size_t count = 0;
};

/// In each strip, this many words of all ones must follow the last one asked about.
inline constexpr int kSharedBitsPadding = 32;

/// Whether, for every i in [begin, middle) and j in [middle, end), words i and j share a bit in
/// some strip. The second range must not be empty.
bool all_share_a_bit(const Strips& strips, int begin, int middle, int end);

}  // namespace tway::verifier
