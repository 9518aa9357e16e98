// The grammar of PICT's constraints. Actions build the tree on a stack, which is safe because no
// rule backtracks once an action has run.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/parser/parser.hpp>
#include <utility>

#include "formats/letter_case.hpp"
#include "formats/pict.hpp"

namespace tway::formats {
namespace {

namespace bp = boost::parser;
using Kind = Syntax::Kind;

// Each level takes a dozen calls of the parser, and up to three levels of the tree.
constexpr int kDeepestNesting = 200;
constexpr int kMostOperators = 300;

/// A matched piece of the original text.
struct Token {
  std::size_t offset = 0;
  std::string_view text;
};

class TreeBuilder {
 public:
  // The parser sees a copy in lower case, with comments blanked out, and at the same offsets.
  explicit TreeBuilder(const Text& text) : text_(text), input_(ascii_lowercase(text.view())) {
    for (const std::string_view line : split(input_, "\n")) {
      if (!is_pict_comment(trimmed(line))) continue;
      std::fill_n(input_.begin() + (line.data() - input_.data()), line.size(), '\n');
    }
  }

  [[nodiscard]] std::string_view input() const { return input_; }
  std::vector<PictStatement> take() { return std::move(statements_); }

  [[nodiscard]] Token token(const char* begin, const char* end) const {
    const std::string_view match = trimmed({begin, end});
    const auto offset = static_cast<std::size_t>(match.data() - input_.data());
    return {.offset = offset, .text = text_.view().substr(offset, match.size())};
  }

  [[noreturn]] void fail_expecting(const char* at, std::string_view what) const {
    const Token rest = token(at, input_.data() + input_.size());
    if (rest.text.empty()) {
      text_.fail(trimmed(input_).data() - input_.data() + trimmed(input_).size(),
                 fmt::format("expected {}, found the end of the file", what));
    }
    const std::string_view line = rest.text.substr(0, rest.text.find('\n'));
    const char* const hint = line.starts_with("!=")  ? "; write <> for \"not equal\""
                             : line.starts_with('#') ? "; a comment needs a line of its own"
                                                     : "";
    text_.fail(rest.offset, fmt::format("expected {}, found {}{}", what, excerpt(line), hint));
  }

  void parameter(Token token) { push(Kind::kParameter, token, unescaped(token, 1)); }
  void string(Token token) { push(Kind::kString, token, unescaped(token, 1)); }
  void number(Token token) { push(Kind::kNumber, token, std::string(token.text)); }

  void function(Token token) {
    push(Kind::kResolved, token, std::string(trimmed(unescaped(token, token.text.find('(') + 1))));
    if (input().substr(token.offset).starts_with("ispositive")) wrap(Kind::kNot);
  }

  void enter(Token token) {
    if (++nesting_ <= kDeepestNesting) return;
    text_.fail(token.offset, fmt::format("a constraint may nest at most {} deep", kDeepestNesting),
               Error::Kind::kTooLarge);
  }
  void leave(Token /*unused*/) { --nesting_; }
  void negate(Token /*unused*/) { wrap(Kind::kNot); }
  void conjoin(Token /*unused*/) { chain(Kind::kAnd); }
  void disjoin(Token /*unused*/) { chain(Kind::kOr); }
  void open_set(Token /*unused*/) { wrap(Kind::kIn); }
  void add_operand(Token /*unused*/) { adopt(); }
  void like(Token /*unused*/) { join(Kind::kLike); }
  void then(Token /*unused*/) { join(Kind::kImplies); }
  void otherwise(Token /*unused*/) { adopt().kind = Kind::kIfElse; }

  void calculate(Token token) {
    if (++operators_ > kMostOperators) {
      text_.fail(
          token.offset,
          fmt::format("a constraint may have at most {} arithmetic operators", kMostOperators),
          Error::Kind::kTooLarge);
    }
    using enum Expression::Kind;
    constexpr std::array kOperations = {kAdd, kSubtract, kMultiply, kDivide, kRemainder};
    join(Kind::kArithmetic).operation = kOperations[std::string_view("+-*/%").find(token.text[0])];
  }

  void compare(Token token) {
    const auto is = [&](std::string_view sign) { return token.text.starts_with(sign); };
    join(Kind::kCompare).relation = is("<>")   ? Relation::kNotEqual
                                    : is("<=") ? Relation::kLessOrEqual
                                    : is(">=") ? Relation::kGreaterOrEqual
                                    : is("<")  ? Relation::kLess
                                    : is(">")  ? Relation::kGreater
                                               : Relation::kEqual;
  }

  void applies(Token /*unused*/) {
    if (stack_.front().kind != Kind::kParameter) {
      text_.fail(stack_.front().offset, "expected a parameter before APPLIES IF");
    }
    statement_.conditional_parameters = std::exchange(stack_, {});
  }
  void label(Token /*unused*/) { statement_.absent_label = pop().text; }

  void finish(Token token) {
    statement_.offset = token.offset;
    statement_.condition = pop();
    statements_.push_back(std::exchange(statement_, {}));
    operators_ = 0;
  }

 private:
  // The text from `first` up to the closing mark. PICT joins lines with nothing between them.
  [[nodiscard]] std::string unescaped(Token token, std::size_t first) const {
    std::string result;
    for (std::size_t at = first; at + 1 < token.text.size(); ++at) {
      if (input_[token.offset + at] == '\n') continue;
      if (token.text[at] == '\\') ++at;
      result += token.text[at];
    }
    return result;
  }

  void push(Kind kind, Token token, std::string text) {
    stack_.push_back({.kind = kind, .offset = token.offset, .text = std::move(text)});
  }

  Syntax pop() {
    Syntax top = std::move(stack_.back());
    stack_.pop_back();
    return top;
  }

  void wrap(Kind kind) {
    Syntax operand = pop();
    stack_.push_back({.kind = kind, .offset = operand.offset});
    stack_.back().operands.push_back(std::move(operand));
  }

  /// Makes the top node the last operand of the one below it.
  Syntax& adopt() {
    Syntax operand = pop();
    stack_.back().operands.push_back(std::move(operand));
    return stack_.back();
  }

  Syntax& join(Kind kind) {
    Syntax right = pop();
    wrap(kind);
    stack_.push_back(std::move(right));
    return adopt();
  }

  void chain(Kind kind) { stack_[stack_.size() - 2].kind == kind ? adopt() : join(kind); }

  const Text& text_;
  std::string input_;
  std::vector<Syntax> stack_;
  PictStatement statement_;
  std::vector<PictStatement> statements_;
  int nesting_ = 0;
  int operators_ = 0;
};

template <void (TreeBuilder::*Step)(Token)>
constexpr auto kDo = [](auto& context) {
  TreeBuilder& builder = _globals(context);
  (builder.*Step)(builder.token(_where(context).begin(), _where(context).end()));
};

// The library finds a rule's definition by its name and "_def". Its > means "must be followed by".
// NOLINTBEGIN(readability-identifier-naming, bugprone-chained-comparison)
using B = TreeBuilder;
using bp::lit;

constexpr bp::rule<struct Escape> escape = R"(\, " or ] after a backslash)";
constexpr bp::rule<struct Name> name = "a parameter in brackets";
constexpr bp::rule<struct Literal> literal = "a number or text in quotes";
constexpr bp::rule<struct Primary> primary = "a parameter in brackets, a number or text in quotes";
constexpr bp::rule<struct Product> product = "a parameter in brackets or a number";
constexpr bp::rule<struct Sum> sum = "a parameter in brackets, a number or text in quotes";
constexpr bp::rule<struct SetTest> set_test = "IN or LIKE";
constexpr bp::rule<struct Unary> unary = "a condition";
constexpr bp::rule<struct Conjunction> conjunction = "a condition";
constexpr bp::rule<struct Disjunction> condition = "a condition";
constexpr bp::rule<struct Statement> statement = "a constraint";

constexpr auto enclosed(char open, char close) {
  return bp::omit[bp::lexeme[lit(open) > *((lit('\\') > escape) | (bp::char_ - close)) > close]];
}

constexpr auto digits = +bp::char_('0', '9');
constexpr auto sign = -(lit('+') | '-');
constexpr auto hexadecimal = lit("0x") >> +(bp::char_('0', '9') | bp::char_('a', 'f'));
constexpr auto decimal = ((digits >> -(lit('.') >> -digits)) | (lit('.') >> digits)) >>
                         -(lit('e') >> sign >> digits);
constexpr auto number =
    bp::omit[bp::lexeme[sign >> (hexadecimal | decimal | "infinity" | "inf" | "nan")]];
constexpr auto relation = lit("<>") | "<=" | ">=" | '<' | '>' | '=';

constexpr auto escape_def = lit('\\') | '"' | ']';
constexpr auto name_def = enclosed('[', ']')[kDo<&B::parameter>];
constexpr auto literal_def = enclosed('"', '"')[kDo<&B::string>] | number[kDo<&B::number>];
constexpr auto primary_def =
    name | literal | (lit('(')[kDo<&B::enter>] > condition > lit(')')[kDo<&B::leave>]) |
    (((lit("isnegative") | "ispositive") >> &lit('(')) > enclosed('(', ')'))[kDo<&B::function>];
constexpr auto product_def = primary >> *((lit('*') | '/' | '%') > primary)[kDo<&B::calculate>];
constexpr auto sum_def = product >> *((lit('+') | '-') > product)[kDo<&B::calculate>];
constexpr auto set_test_def = (lit("in")[kDo<&B::open_set>] > '{' > literal[kDo<&B::add_operand>] >
                               *(lit(',') > literal)[kDo<&B::add_operand>] > '}') |
                              (lit("like") > literal)[kDo<&B::like>];
constexpr auto unary_def =
    (lit("not")[kDo<&B::enter>] > unary > bp::eps[kDo<&B::leave>])[kDo<&B::negate>] |
    (sum >>
     -((relation > sum)[kDo<&B::compare>] | (lit("not") > set_test)[kDo<&B::negate>] | set_test));
constexpr auto conjunction_def = unary >> *(lit("and") > unary)[kDo<&B::conjoin>];
constexpr auto condition_def = conjunction >> *(lit("or") > conjunction)[kDo<&B::disjoin>];

constexpr auto if_then = (lit("if") > condition > "then" > condition)[kDo<&B::then>] >>
                         -(lit("else") > condition)[kDo<&B::otherwise>];
constexpr auto applies_if = (*(lit(',') >> name) >> lit("applies")[kDo<&B::applies>]) > "if" >
                            condition > -(lit("else") > literal)[kDo<&B::label>];
constexpr auto statement_def = ((if_then | (condition >> -applies_if)) > ';')[kDo<&B::finish>];

BOOST_PARSER_DEFINE_RULES(escape, name, literal, primary, product, sum, set_test, unary,
                          conjunction, condition, statement);
// NOLINTEND(readability-identifier-naming, bugprone-chained-comparison)

}  // namespace

std::vector<PictStatement> parse_pict_statements(const Text& text, std::size_t offset) {
  TreeBuilder builder(text);
  const char* at = builder.input().data() + offset;
  const char* const end = builder.input().data() + builder.input().size();
  bp::rethrow_error_handler rethrow;
  const auto parser = bp::with_error_handler(bp::with_globals(*statement, builder), rethrow);
  try {
    bp::prefix_parse(at, end, parser, bp::char_(" \t\n\v\f"));
  } catch (const bp::parse_error<const char*>& error) {
    // Keywords are quoted in lower case, as the parser sees them.
    const std::string_view what = error.what();
    const bool is_keyword = what.size() > 3 && what.starts_with('"');
    builder.fail_expecting(error.iter,
                           is_keyword ? uppercase(what.substr(1, what.size() - 2)) : what);
  }
  if (!trimmed({at, end}).empty()) builder.fail_expecting(at, "a constraint");
  return builder.take();
}

}  // namespace tway::formats
