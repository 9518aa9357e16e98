// The arrays behind `kernels::Masks`.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "constraints/layout.hpp"

namespace tway {

using LiteralPair = std::pair<Literal, Literal>;

struct MaskTables {
  /// A tuple is in the trie of each of its literals, so longer ones would take too much room.
  static constexpr std::size_t kLongestTuple = 256;

  MaskTables() = default;
  /// `implied` are further pairs that cannot share a row. Only the bit masks get them.
  MaskTables(int literals, std::span<const Tuple> forbidden, std::span<const LiteralPair> implied);

  [[nodiscard]] kernels::Masks view() const {
    return {.spans = spans.data(),
            .excluded = excluded.data(),
            .trie_begin = trie_begin.data(),
            .trie = trie.data()};
  }

  std::vector<kernels::MaskSpan> spans;
  std::vector<kernels::Word> excluded;
  std::vector<int> trie_begin;
  std::vector<kernels::TrieNode> trie;
};

}  // namespace tway
