// A constraint as it was written, before names and types mean anything. Every grammar produces
// this tree, and `Resolver` turns it into a `Condition`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tway/condition.hpp"

namespace tway::formats {

struct Syntax {
  enum class Kind : std::uint8_t {
    kParameter,  ///< `text` names a parameter
    kWord,       ///< `text` names a value of the parameter on the other side, or else a parameter
    kString,     ///< `text`, without quotes or escapes
    kNumber,     ///< `text`, in any form that `strtod` takes
    kTrue,       ///< `text` is the spelling, here and for kFalse
    kFalse,
    kResolved,  ///< `condition`, which the reader has worked out itself
    kNot,
    kAnd,  ///< any number of operands, so that a long chain stays one level deep
    kOr,   ///< likewise
    kImplies,
    kIff,
    kIfElse,      ///< a premise, what follows from it, and what follows otherwise
    kCompare,     ///< two operands and `relation`
    kArithmetic,  ///< two operands and `operation`
    kIn,          ///< a parameter, then the members of the set
    kLike,        ///< a parameter and a kString in which `*` is any run and `?` any character
  };

  Kind kind = Kind::kAnd;
  std::size_t offset = 0;  ///< where it starts in the text
  std::string text{};
  std::vector<Syntax> operands{};
  Relation relation = Relation::kEqual;
  Expression::Kind operation = Expression::Kind::kAdd;
  Condition condition{};
};

}  // namespace tway::formats
