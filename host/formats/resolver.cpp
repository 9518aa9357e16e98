#include "formats/resolver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "formats/text.hpp"

namespace tway::formats {
namespace {

using Kind = Syntax::Kind;
using Type = Symbol::Type;

// Each mention of a parameter goes through its values, and may keep a number for each.
constexpr std::int64_t kMaxValuesVisited = 100'000'000;

// Wide enough to keep all 64-bit integers apart.
std::optional<long double> exact_number(std::string_view text) {
  if (const auto integer = parse_integer(text)) return *integer;
  return parse_number(text);
}

bool is_whole(long double number) {
  return number == std::trunc(number) && number >= -0x1p63L && number < 0x1p63L;
}

bool is_equality(Relation relation) {
  return relation == Relation::kEqual || relation == Relation::kNotEqual;
}

Relation mirrored(Relation relation) {
  switch (relation) {
    case Relation::kLess:
      return Relation::kGreater;
    case Relation::kLessOrEqual:
      return Relation::kGreaterOrEqual;
    case Relation::kGreater:
      return Relation::kLess;
    case Relation::kGreaterOrEqual:
      return Relation::kLessOrEqual;
    default:
      return relation;
  }
}

bool fits(std::partial_ordering order, Relation relation) {
  if (order == std::partial_ordering::unordered) return relation == Relation::kNotEqual;
  return related(std::is_lt(order) ? -1 : std::is_gt(order) ? 1 : 0, relation, 0);
}

bool is_truth_value(const Syntax& syntax) {
  return syntax.kind == Kind::kTrue || syntax.kind == Kind::kFalse;
}

bool is_literal(const Syntax& syntax) {
  return syntax.kind == Kind::kString || syntax.kind == Kind::kNumber || is_truth_value(syntax);
}

bool is_name(const Syntax& syntax) {
  return syntax.kind == Kind::kParameter || syntax.kind == Kind::kWord;
}

Condition always(bool truth) { return truth ? all_of({}) : any_of({}); }

const char* noun_for(Type type) {
  return type == Type::kText ? "text" : type == Type::kNumber ? "numbers" : "true or false";
}

// A value that is not even equal to itself, as NaN is not, gets a rank that fails the comparison.
template <class Key>
Condition compare_ranks(Column left, const std::vector<Key>& left_keys, Relation relation,
                        Column right, const std::vector<Key>& right_keys) {
  const auto is_unordered = [](const Key& key) {
    return !fits(key <=> Key(key), Relation::kEqual);
  };
  std::vector<Key> sorted = left_keys;
  sorted.insert(sorted.end(), right_keys.begin(), right_keys.end());
  std::erase_if(sorted, is_unordered);
  std::ranges::sort(sorted);
  const auto ranks = [&](Column column, const std::vector<Key>& keys, bool unordered_is_least) {
    const std::int64_t outside = unordered_is_least ? -1 : std::ssize(sorted);
    std::vector<std::int64_t> numbers;
    numbers.reserve(keys.size());
    for (const Key& key : keys) {
      numbers.push_back(is_unordered(key) ? outside
                                          : std::ranges::lower_bound(sorted, key) - sorted.begin());
    }
    return number_in(column, std::move(numbers));
  };
  const bool wants_greater = related(1, relation, 0);
  return compare(ranks(left, left_keys, wants_greater), relation,
                 ranks(right, right_keys, !wants_greater));
}

}  // namespace

class Resolver::Walk {
 public:
  explicit Walk(const Resolver& resolver)
      : resolver_(resolver), symbols_(resolver.symbols_), dialect_(resolver.dialect_) {}

  Condition condition(const Syntax& syntax) {
    switch (syntax.kind) {
      case Kind::kParameter:
      case Kind::kWord:
        return boolean_parameter(syntax);
      case Kind::kTrue:
      case Kind::kFalse:
        return always(syntax.kind == Kind::kTrue);
      case Kind::kResolved:
        return syntax.condition;
      case Kind::kCompare:
        return comparison(syntax.operands[0], syntax.relation, syntax.operands[1]);
      case Kind::kIn:
        return membership(syntax);
      case Kind::kLike:
        return likeness(syntax.operands[0], syntax.operands[1]);
      case Kind::kString:
      case Kind::kNumber:
      case Kind::kArithmetic:
        fail(syntax, fmt::format("expected a condition, found {}",
                                 is_literal(syntax) ? excerpt(syntax.text) : "a number"));
      default:
        break;
    }
    std::vector<Condition> operands;
    operands.reserve(syntax.operands.size());
    for (const Syntax& operand : syntax.operands) operands.push_back(condition(operand));
    return connect(syntax.kind, std::move(operands));
  }

 private:
  using Marks = std::vector<bool>;  // for each value of a column

  [[gnu::noinline]] static Condition connect(Kind kind, std::vector<Condition> operands) {
    if (kind == Kind::kAnd) return all_of(std::move(operands));
    if (kind == Kind::kOr) return any_of(std::move(operands));
    if (kind == Kind::kNot) return !std::move(operands[0]);
    if (kind == Kind::kIff) return iff(std::move(operands[0]), std::move(operands[1]));
    if (kind == Kind::kImplies) return implies(std::move(operands[0]), std::move(operands[1]));
    Condition otherwise = operands[0] || std::move(operands[2]);
    return implies(std::move(operands[0]), std::move(operands[1])) && std::move(otherwise);
  }

  [[noreturn]] void fail(const Syntax& at, const std::string& message,
                         Error::Kind kind = Error::Kind::kBadInput) const {
    throw Error(kind, message, dialect_.locate(at.offset));
  }

  [[nodiscard]] std::string name_of(Column column) const { return excerpt(symbols_[column].name); }
  [[nodiscard]] const Domain& domain(Column column) const { return resolver_.domains_[column]; }

  [[nodiscard]] Column column_of(const Syntax& name) const {
    if (!is_name(name)) fail(name, "expected a parameter");
    const Column column = resolver_.column_named(name.text, name.offset);
    resolver_.values_visited_ += std::ssize(symbols_[column].values);
    if (resolver_.values_visited_ > kMaxValuesVisited) {
      fail(name,
           fmt::format("the constraints range over more than {} values in all", kMaxValuesVisited),
           Error::Kind::kTooLarge);
    }
    return column;
  }

  [[nodiscard]] bool holds_numbers(Column column) const {
    const Type type = symbols_[column].type;
    return type == Type::kNumber || (!dialect_.strict_types && !domain(column).numbers.empty());
  }

  [[nodiscard]] bool holds_integers(Column column) const {
    return holds_numbers(column) && std::ranges::all_of(domain(column).numbers, is_whole);
  }

  // Whether `word` is to be read as a value of the parameter `other`.
  [[nodiscard]] bool is_value_of(const Syntax& word, const Syntax& other) const {
    const auto column = is_name(word) && is_name(other) ? resolver_.find(other.text) : std::nullopt;
    if (!column) return false;
    const bool is_parameter = resolver_.find(word.text).has_value();
    if (word.kind == Kind::kParameter && is_parameter) return false;
    const auto& texts = domain(*column).texts;
    const bool is_value = std::ranges::find(texts, resolver_.folded(word.text)) != texts.end();
    if (word.kind == Kind::kWord) return is_value;
    if (is_value) {
      fail(word, fmt::format("unknown parameter {}; to mean the value of {}, put it in quotes",
                             excerpt(word.text), name_of(*column)));
    }
    return false;
  }

  [[gnu::noinline]] Condition boolean_parameter(const Syntax& name) const {
    const Column column = column_of(name);
    if (symbols_[column].type != Type::kBoolean) {
      fail(name, fmt::format("{} is not Boolean, so it must be compared with something",
                             name_of(column)));
    }
    return set_of(column, marks(column, Relation::kEqual, {.kind = Kind::kTrue, .text = "true"}));
  }

  Condition comparison(const Syntax& left, Relation relation, const Syntax& right) {
    if (left.kind == Kind::kArithmetic || right.kind == Kind::kArithmetic) {
      Expression first = integer(left);
      Condition result = compare(std::move(first), relation, integer(right));
      for (const Cell cell : std::exchange(stand_ins_, {})) {
        result = std::move(result) && !is(cell.column, cell.value);
      }
      return result;
    }
    if ((is_name(left) || is_literal(left)) && (is_name(right) || is_literal(right))) {
      return between_atoms(left, relation, right);
    }
    if (!is_equality(relation)) fail(left, "conditions have no order; only = and != compare them");
    Condition first = condition(left);
    Condition same = iff(std::move(first), condition(right));
    return relation == Relation::kEqual ? std::move(same) : !std::move(same);
  }

  [[gnu::noinline]] Condition between_atoms(const Syntax& left, Relation relation,
                                            const Syntax& right) const {
    if (is_literal(left) && is_literal(right)) return between_literals(left, relation, right);
    if (is_literal(right) || is_value_of(right, left)) return with_value(left, relation, right);
    if (is_literal(left) || is_value_of(left, right)) {
      return with_value(right, mirrored(relation), left);
    }
    const Column first = column_of(left);
    if (right.kind == Kind::kWord && !resolver_.find(right.text)) {
      fail(right, fmt::format("{} is neither a value of {} nor a parameter{}", excerpt(right.text),
                              name_of(first), value_or_name_near(first, right.text)));
    }
    return between_parameters(first, relation, column_of(right), right);
  }

  [[nodiscard]] std::string value_or_name_near(Column column, const std::string& word) const {
    std::vector<std::string> candidates = symbols_[column].values;
    for (const Symbol& symbol : symbols_) candidates.push_back(symbol.name);
    return suggestion(word, candidates);
  }

  [[nodiscard]] Condition between_literals(const Syntax& left, Relation relation,
                                           const Syntax& right) const {
    if (is_truth_value(left) && is_truth_value(right) && is_equality(relation)) {
      return always(fits(left.kind <=> right.kind, relation));
    }
    if (left.kind != right.kind || is_truth_value(left)) {
      fail(right,
           fmt::format("cannot compare {} with {}", excerpt(left.text), excerpt(right.text)));
    }
    if (left.kind == Kind::kNumber) return always(fits(number(left) <=> number(right), relation));
    return always(fits(resolver_.folded(left.text) <=> resolver_.folded(right.text), relation));
  }

  [[nodiscard]] Condition between_parameters(Column left, Relation relation, Column right,
                                             const Syntax& at) const {
    const Type type = symbols_[left].type;
    const Type other = symbols_[right].type;
    if (dialect_.strict_types && left == right) {
      fail(at, fmt::format("{} is compared with itself", name_of(left)));
    }
    if (holds_integers(left) && holds_integers(right)) {
      return compare(integers_of(left), relation, integers_of(right));
    }
    if (holds_numbers(left) && holds_numbers(right)) {
      return compare_ranks(left, domain(left).numbers, relation, right, domain(right).numbers);
    }
    if (type != other &&
        (dialect_.strict_types || !share_a_value(left, right) || !is_equality(relation))) {
      fail(at, fmt::format("cannot compare {}, which holds {}, with {}, which holds {}",
                           name_of(left), noun_for(type), name_of(right), noun_for(other)));
    }
    if (type == Type::kBoolean) require_equality(relation, left, at);
    return compare_ranks(left, domain(left).texts, relation, right, domain(right).texts);
  }

  // As {1, 2} and {1, 2, none} do, which makes their equality meaningful.
  [[nodiscard]] bool share_a_value(Column left, Column right) const {
    std::vector<std::string> sorted = domain(left).texts;
    std::ranges::sort(sorted);
    return std::ranges::any_of(domain(right).texts, [&](const std::string& text) {
      return std::ranges::binary_search(sorted, text);
    });
  }

  void require_equality(Relation relation, Column column, const Syntax& at) const {
    if (is_equality(relation)) return;
    fail(at,
         fmt::format("only = and != can compare {} with {}", name_of(column), excerpt(at.text)));
  }

  [[nodiscard]] Condition with_value(const Syntax& name, Relation relation,
                                     const Syntax& literal) const {
    const Column column = column_of(name);
    return checked_set(column, marks(column, relation, literal), literal);
  }

  [[gnu::noinline]] Condition membership(const Syntax& syntax) const {
    const Column column = column_of(syntax.operands.front());
    Marks any(symbols_[column].values.size());
    for (const Syntax& member : std::span(syntax.operands).subspan(1)) {
      if (!is_literal(member) && member.kind != Kind::kWord) fail(member, "expected a value");
      const Marks equal = marks(column_of(syntax.operands.front()), Relation::kEqual, member);
      for (std::size_t value = 0; value < any.size(); ++value)
        any[value] = any[value] || equal[value];
    }
    return checked_set(column, any, syntax.operands.back());
  }

  [[gnu::noinline]] Condition likeness(const Syntax& name, const Syntax& pattern) const {
    const Column column = column_of(name);
    if (pattern.kind != Kind::kString) fail(pattern, "LIKE needs a pattern in quotes");
    if (dialect_.strict_types && symbols_[column].type != Type::kText) {
      fail(name, fmt::format("LIKE needs text, but {} holds {}", name_of(column),
                             noun_for(symbols_[column].type)));
    }
    const std::string folded = resolver_.folded(pattern.text);
    Marks like;
    for (const std::string& text : domain(column).texts) like.push_back(is_like(text, folded));
    return checked_set(column, like, pattern);
  }

  [[nodiscard]] long double number(const Syntax& literal) const {
    const auto parsed = exact_number(literal.text);
    if (!parsed) fail(literal, fmt::format("expected a number, found {}", excerpt(literal.text)));
    return *parsed;
  }

  [[nodiscard]] Marks marks(Column column, Relation relation, const Syntax& literal) const {
    const Symbol& symbol = symbols_[column];
    const bool is_number = literal.kind == Kind::kNumber;
    const bool spells_number = !dialect_.strict_types && exact_number(literal.text);
    if (dialect_.strict_types ? is_number != (symbol.type == Type::kNumber)
                              : symbol.type == Type::kNumber && !spells_number) {
      fail(literal,
           fmt::format("cannot compare {}, which holds {}, with the {} {}", name_of(column),
                       noun_for(symbol.type), is_number ? "number" : "text",
                       is_number ? literal.text : excerpt(literal.text)));
    }
    Marks result;
    if (symbol.type == Type::kNumber || (is_number && holds_numbers(column))) {
      const long double bound = number(literal);
      for (const long double own : domain(column).numbers) {
        result.push_back(fits(own <=> bound, relation));
      }
      return result;
    }
    const bool ignores_case = symbol.type == Type::kBoolean || is_truth_value(literal);
    if (ignores_case || is_number) require_equality(relation, column, literal);
    const std::string bound =
        ignores_case ? ascii_lowercase(literal.text) : resolver_.folded(literal.text);
    bool found = false;
    for (const std::string& own : domain(column).texts) {
      const auto order = ignores_case ? ascii_lowercase(own) <=> bound : own <=> bound;
      found |= std::is_eq(order);
      result.push_back(fits(order, relation));
    }
    const bool is_typed = symbol.type == Type::kBoolean && (bound == "true" || bound == "false");
    if (!found && is_equality(relation) && !is_typed) report_unknown_value(column, literal);
    return result;
  }

  void report_unknown_value(Column column, const Syntax& literal) const {
    const std::string message =
        fmt::format("{} has no value {}{}", name_of(column), excerpt(literal.text),
                    suggestion(literal.text, symbols_[column].values));
    if (!dialect_.warn) fail(literal, message);
    dialect_.warn(dialect_.locate(literal.offset), message);
    reported_ = &literal;
  }

  [[nodiscard]] Condition checked_set(Column column, const Marks& marked, const Syntax& at) const {
    if (dialect_.warn && reported_ != &at && !marked.empty() &&
        std::ranges::count(marked, !marked.front()) == 0) {
      dialect_.warn(dialect_.locate(at.offset),
                    fmt::format("{} value of {} satisfies this term",
                                marked.front() ? "every" : "no", name_of(column)));
    }
    return set_of(column, marked);
  }

  // Lists the values that are marked, or those that are not if they are fewer.
  static Condition set_of(Column column, const Marks& marked) {
    const bool listed = 2 * std::ranges::count(marked, true) <= std::ssize(marked);
    std::vector<Value> values;
    for (Value value = 0; value < std::ssize(marked); ++value) {
      if (marked[value] == listed) values.push_back(value);
    }
    Condition set = is_in(column, std::move(values));
    return listed ? std::move(set) : !std::move(set);
  }

  [[nodiscard]] Expression integers_of(Column column) const {
    const auto& numbers = domain(column).numbers;
    return number_in(column, {numbers.begin(), numbers.end()});
  }

  Expression integer(const Syntax& syntax) {
    if (syntax.kind != Kind::kArithmetic) return integer_atom(syntax);
    Expression left = integer(syntax.operands[0]);
    return arithmetic(syntax.operation, std::move(left), integer(syntax.operands[1]));
  }

  [[gnu::noinline]] Expression integer_atom(const Syntax& syntax) {
    if (is_name(syntax)) {
      const Column column = column_of(syntax);
      std::vector<long double> numbers = domain(column).numbers;
      const auto absent = symbols_[column].absent;
      if (absent && holds_numbers(column) && std::isnan(numbers[*absent])) {
        numbers[*absent] = 0;
        stand_ins_.push_back({.column = column, .value = *absent});
      }
      if (holds_numbers(column) && std::ranges::all_of(numbers, is_whole)) {
        return number_in(column, {numbers.begin(), numbers.end()});
      }
      fail(syntax, fmt::format("arithmetic needs 64-bit integers, and {} has other values",
                               name_of(column)));
    }
    if (syntax.kind == Kind::kNumber && is_whole(number(syntax))) {
      return constant(static_cast<std::int64_t>(number(syntax)));
    }
    fail(syntax, fmt::format("arithmetic needs 64-bit integers, found {}",
                             is_literal(syntax) ? excerpt(syntax.text) : "a condition"));
  }

  const Resolver& resolver_;
  const std::vector<Symbol>& symbols_;
  const Dialect& dialect_;
  std::vector<Cell> stand_ins_;               // absent values in the arithmetic at hand
  mutable const Syntax* reported_ = nullptr;  // one warning is enough for a term
};

Resolver::Resolver(std::vector<Symbol> symbols, Dialect dialect)
    : symbols_(std::move(symbols)), dialect_(std::move(dialect)) {
  for (const Symbol& symbol : symbols_) {
    columns_.emplace(folded(symbol.name), static_cast<Column>(domains_.size()));
    Domain& domain = domains_.emplace_back();
    for (const std::string& value : symbol.values) {
      domain.texts.push_back(symbol.type == Type::kBoolean ? ascii_lowercase(value)
                                                           : folded(value));
      if (domain.numbers.size() + 1 < domain.texts.size()) continue;
      if (const auto number = exact_number(value)) {
        domain.numbers.push_back(*number);
      } else if (symbol.absent == std::ssize(domain.numbers)) {
        domain.numbers.push_back(std::numeric_limits<long double>::quiet_NaN());
      }
    }
    if (domain.numbers.size() < domain.texts.size()) domain.numbers.clear();
  }
}

Condition Resolver::resolve(const Syntax& syntax) const { return Walk(*this).condition(syntax); }

std::string Resolver::folded(std::string_view text) const {
  return dialect_.fold ? dialect_.fold(text) : std::string(text);
}

std::optional<Column> Resolver::find(std::string_view name) const {
  const auto found = columns_.find(folded(name));
  return found == columns_.end() ? std::nullopt : std::optional(found->second);
}

Column Resolver::column_named(std::string_view name, std::size_t offset) const {
  if (const auto column = find(name)) return *column;
  std::vector<std::string> names;
  names.reserve(symbols_.size());
  for (const Symbol& symbol : symbols_) names.push_back(symbol.name);
  throw Error(Error::Kind::kBadInput,
              fmt::format("unknown parameter {}{}", excerpt(name), suggestion(name, names)),
              dialect_.locate(offset));
}

}  // namespace tway::formats
