// A literal is a value of a column, numbered across the whole model (see `Layout`). A set of them
// is a bit mask that stores only the words from its lowest member on, because the walk mostly asks
// about the last few columns.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace tway::verifier {

using Literal = std::int32_t;
using Word = std::uint64_t;
inline constexpr int kWordBits = 64;

constexpr int word_of(Literal literal) { return literal >> 6; }
constexpr Word bit_of(Literal literal) { return Word{1} << (literal & (kWordBits - 1)); }

/// The literals from `begin` up to, but without, `end`.
struct Range {
  Literal begin = 0;
  Literal end = 0;

  [[nodiscard]] bool empty() const { return begin == end; }
  [[nodiscard]] int size() const { return end - begin; }
  [[nodiscard]] bool contains(Literal literal) const { return begin <= literal && literal < end; }
  /// Its members among the literals of one word.
  [[nodiscard]] Word word(int index) const {
    const auto below = [index](Literal bound) {
      if (word_of(bound) == index) return bit_of(bound) - 1;
      return word_of(bound) > index ? ~Word{0} : Word{0};
    };
    return below(end) & ~below(begin);
  }
};

class Literals {
 public:
  [[nodiscard]] bool empty() const { return words_.empty(); }
  [[nodiscard]] int first_word() const { return first_word_; }
  [[nodiscard]] int end_word() const { return first_word_ + static_cast<int>(words_.size()); }
  [[nodiscard]] std::size_t bytes() const { return words_.size() * sizeof(Word); }
  [[nodiscard]] Word word(int index) const {
    return index >= first_word_ && index < end_word() ? words_[index - first_word_] : 0;
  }
  [[nodiscard]] bool contains(Literal literal) const {
    return (word(word_of(literal)) & bit_of(literal)) != 0;
  }
  /// The lowest member of a set that has one.
  [[nodiscard]] Literal front() const {
    return first_word_ * kWordBits + std::countr_zero(words_.front());
  }
  /// The highest member of a set that has one.
  [[nodiscard]] Literal back() const {
    return end_word() * kWordBits - 1 - std::countl_zero(words_.back());
  }
  [[nodiscard]] std::uint64_t count() const {
    std::uint64_t count = 0;
    for (const Word word : words_) count += std::popcount(word);
    return count;
  }

  [[nodiscard]] std::uint64_t count(Range range) const {
    std::uint64_t count = 0;
    for (Literal literal = range.begin; literal < range.end; ++literal) count += contains(literal);
    return count;
  }

  /// Visits the members in rising order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (int index = first_word_; index < end_word(); ++index) {
      for (Word left = word(index); left != 0; left &= left - 1) {
        visit(index * kWordBits + std::countr_zero(left));
      }
    }
  }

  void insert(Literal literal) {
    reach(word_of(literal));
    words_[word_of(literal) - first_word_] |= bit_of(literal);
  }
  void insert(const Literals& other) {
    if (other.empty()) return;
    reach(other.first_word_);
    reach(other.end_word() - 1);
    for (int index = other.first_word_; index < other.end_word(); ++index) {
      words_[index - first_word_] |= other.word(index);
    }
  }

  void erase(Literal literal) { erase(Range{.begin = literal, .end = literal + 1}); }
  void erase(Range range) {
    const int end = std::min(end_word(), word_of(range.end) + 1);
    for (int index = std::max(first_word_, word_of(range.begin)); index < end; ++index) {
      words_[index - first_word_] &= ~range.word(index);
    }
    trim();
  }
  void erase(const Literals& other) { erase(other.words_, other.first_word_); }
  /// Erases the members of a plain bit mask that starts at word `mask_first_word`.
  void erase(std::span<const Word> mask, int mask_first_word = 0) {
    const int first = first_word_;
    const int end = std::min(end_word(), mask_first_word + static_cast<int>(mask.size()));
    for (int index = std::max(first, mask_first_word); index < end; ++index) {
      words_[index - first] &= ~mask[index - mask_first_word];
    }
    trim();
  }

  /// Becomes the members of another set that lie in `range`.
  void assign(const Literals& other, Range range) {
    words_.clear();
    first_word_ = std::max(other.first_word_, word_of(range.begin));
    const int end = std::min(other.end_word(), word_of(range.end) + 1);
    for (int index = first_word_; index < end; ++index) {
      words_.push_back(other.word(index) & range.word(index));
    }
    trim();
  }

 private:
  void reach(int index) {
    if (empty()) first_word_ = index;
    if (index < first_word_) {
      words_.insert(words_.begin(), first_word_ - index, 0);
      first_word_ = index;
    }
    if (index >= end_word()) words_.resize(index + 1 - first_word_);
  }

  void trim() {
    while (!words_.empty() && words_.back() == 0) words_.pop_back();
    if (words_.empty() || words_.front() != 0) return;
    const auto first = std::ranges::find_if(words_, [](Word word) { return word != 0; });
    first_word_ += static_cast<int>(first - words_.begin());
    words_.erase(words_.begin(), first);
  }

  int first_word_ = 0;
  std::vector<Word> words_;  // neither the first nor the last is zero
};

}  // namespace tway::verifier
