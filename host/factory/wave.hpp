// One wave of a factory: a finite tree with no empty parts, in which every use of a factory is a
// part of its own. A case, whole or partial, is a choice for each part that it has.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "factory/node.hpp"
#include "tway/array.hpp"

namespace tway::detail::factory {

struct Part {
  /// An opened deferral has one alternative. A synthesis whose children's depths combine in several
  /// ways is alternatives of a blank node, with a synthesis for each way.
  enum class Kind : std::uint8_t { kLeaf, kSynthesis, kAlternatives };

  Kind kind = Kind::kLeaf;
  const Node* node = nullptr;
  bool zero_cost = false;
  int parent = -1;
  int position = 0;  ///< among the children that the user wrote, empty ones included

  // `Wave` works out the rest.
  std::vector<int> children{};
  int place = 0;                        ///< among the parent's `children`
  int end = 0;                          ///< just past its last descendant
  int leaves_before = 0;                ///< of those that filters number
  int width = 1;                        ///< the most leaves in one case
  bool has_strength_modifiers = false;  ///< a cap or a zero cost, here or below
  bool guarded = false;                 ///< at or below an auto filter

  [[nodiscard]] int choice_count() const;
};

/// For each part a level, an alternative, or 0 for a synthesis; `kUnset` if it is absent or still
/// open. The ancestors of a part with a choice have theirs.
using Choices = std::vector<int>;

struct Pick {
  int part;
  int choice;
};

bool has_picks(const Choices& choices, std::span<const Pick> picks);

class Wave {
 public:
  /// The parts are in pre-order. Throws `Error` if a filter rejects the empty assignment.
  Wave(int depth, std::vector<Part> parts);

  [[nodiscard]] int depth() const { return depth_; }
  const Part& operator[](int part) const { return parts_[part]; }
  [[nodiscard]] bool contains(int outer, int inner) const {
    return outer <= inner && inner < parts_[outer].end;
  }
  /// The parts with filters.
  [[nodiscard]] std::span<const int> filtered() const { return filtered_; }
  /// The outermost parts with an auto filter.
  [[nodiscard]] std::span<const int> guards() const { return guards_; }

  /// Just the choices that lead to a part.
  [[nodiscard]] Choices path_to(int part) const;
  /// Makes a choice and those that lead to it. False if one of them was made otherwise.
  bool pin(Pick pick, Choices& choices) const;
  /// Makes the open choices at and below a part, in pre-order. `choose` is given each part that has
  /// more than one.
  void complete(int part, Choices& choices, const std::function<int(int)>& choose) const;

  [[nodiscard]] bool filters_accept(int part, const Choices& choices) const;
  [[nodiscard]] bool all_filters_accept(const Choices& choices) const;

  /// Lets every exception through.
  [[nodiscard]] AnyValue build(int part, const Choices& choices) const;
  /// The value, or else the guarded part that threw. Other exceptions get through.
  struct Attempt {
    std::optional<AnyValue> value{};
    int thrower = -1;
  };
  [[nodiscard]] Attempt try_build(int part, const Choices& choices) const;

 private:
  [[nodiscard]] Assignment assignment(int part, const Choices& choices) const;
  void add_tagged(int part, const Choices& choices, const TagMatcher& matches,
                  std::vector<Tagged<AnyValue>>& entries) const;
  AnyValue build(int part, const Choices& choices, int& busy) const;

  int depth_;
  std::vector<Part> parts_;
  std::vector<int> filtered_;
  std::vector<int> guards_;
};

}  // namespace tway::detail::factory
