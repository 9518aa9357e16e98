#include "constraints/mask_tables.hpp"

#include <algorithm>

namespace tway {
namespace {

using kernels::kWordBits;

void set_exclusions(MaskTables& tables, std::span<const Tuple> forbidden,
                    std::span<const LiteralPair> implied) {
  const auto for_each_pair = [&](const auto& visit) {
    const auto both_ways = [&](Literal a, Literal b) {
      visit(tables.spans[a], b);
      visit(tables.spans[b], a);
    };
    for (const Tuple& tuple : forbidden) {
      if (tuple.size() == 2) both_ways(tuple[0], tuple[1]);
    }
    for (const auto& [a, b] : implied) both_ways(a, b);
  };
  for_each_pair([](kernels::MaskSpan& span, Literal other) {
    const int word = other / kWordBits;
    const int end = std::max(span.first_word + span.words, word + 1);
    span.first_word = span.words == 0 ? word : std::min(span.first_word, word);
    span.words = end - span.first_word;
  });
  std::size_t words = 0;
  for (kernels::MaskSpan& span : tables.spans) span.at = std::exchange(words, words + span.words);
  tables.excluded.resize(words);
  for_each_pair([&](const kernels::MaskSpan& span, Literal other) {
    tables.excluded[span.at + other / kWordBits - span.first_word] |= kernels::bit_of(other);
  });
}

/// `paths` are sorted, and agree on their first `depth` literals.
void add_subtrees(std::vector<kernels::TrieNode>& trie, std::span<const Tuple> paths,
                  std::size_t depth) {
  while (!paths.empty()) {
    const Literal literal = paths.front()[depth];
    const auto end =
        std::ranges::find_if(paths, [&](const Tuple& p) { return p[depth] != literal; });
    const auto count = static_cast<std::size_t>(end - paths.begin());
    const std::size_t node = trie.size();
    trie.push_back({.literal = literal, .skip = 0});
    // A path that ends here makes the longer ones pointless.
    if (paths.front().size() > depth + 1) add_subtrees(trie, paths.first(count), depth + 1);
    trie[node].skip = static_cast<int>(trie.size());
    paths = paths.subspan(count);
  }
}

}  // namespace

MaskTables::MaskTables(int literals, std::span<const Tuple> forbidden,
                       std::span<const LiteralPair> implied)
    : spans(literals), trie_begin{0} {
  set_exclusions(*this, forbidden, implied);
  std::vector<std::vector<const Tuple*>> holding(literals);
  for (const Tuple& tuple : forbidden) {
    if (tuple.size() > kLongestTuple) continue;
    for (const Literal literal : tuple) {
      holding[literal].push_back(&tuple);
      spans[literal].in_long_tuple |= tuple.size() > 2;
      spans[literal].is_dead |= tuple.size() == 1;
    }
  }
  std::vector<Tuple> paths;
  for (Literal literal = 0; literal < literals; ++literal) {
    paths.clear();
    for (const Tuple* tuple : holding[literal]) {
      // A dead value's path is the value itself.
      Tuple& path = paths.emplace_back(*tuple);
      if (path.size() > 1) std::erase(path, literal);
    }
    std::ranges::sort(paths);
    add_subtrees(trie, paths, 0);
    trie_begin.push_back(static_cast<int>(trie.size()));
  }
}

}  // namespace tway
