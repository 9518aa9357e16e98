// The grammar of constraints, and of the CTWedge files around them. Rules have no attributes and
// never backtrack past an action: actions hand tokens to a `Listener`. That keeps this file quick
// to compile, and leaves precedence and nesting to `SyntaxBuilder`.
#include <fmt/format.h>

#include <boost/parser/parser.hpp>
#include <utility>

#include "formats/model_formats.hpp"
#include "formats/notation.hpp"
#include "formats/syntax_builder.hpp"

namespace tway::formats {
namespace {

namespace bp = boost::parser;
using Kind = Syntax::Kind;
using Token = std::string_view;
using Declaration = CtwedgeSyntax::Declaration;

/// Each call gets the text that a rule matched, and may reject it by returning false.
class Listener {
 public:
  Listener(const Text& file, const Snippet& snippet, Notation notation)
      : file_(file), snippet_(snippet), notation_(notation), builder_(file) {}

  bool has_escapes(Token /*unused*/) { return notation_ != Notation::kActs; }

  bool number(Token token) { return note(Kind::kNumber, token, std::string(token)); }
  bool string(Token token) { return note(Kind::kString, token, unquoted(token)); }
  bool bracketed(Token token) {
    return notation_ == Notation::kJson && note(Kind::kParameter, token, unquoted(token));
  }
  bool word(Token token) {
    Kind kind = notation_ == Notation::kCtwedge ? Kind::kWord : Kind::kParameter;
    if (token == "true" || token == "True" || token == "TRUE") kind = Kind::kTrue;
    if (token == "false" || token == "False" || token == "FALSE") kind = Kind::kFalse;
    return note(kind, token, std::string(token));
  }

  bool operand(Token /*unused*/) {
    builder_.operand(std::move(atom_));
    return true;
  }
  bool prefix(Token token) {
    if (token == "(") {
      builder_.open(place_of(token));
    } else if (token == "!" || token == "~" || (notation_ != Notation::kActs && is_not(token))) {
      builder_.negation(place_of(token));
    } else {
      return false;
    }
    return true;
  }
  bool close(Token token) {
    builder_.close(place_of(token));
    return true;
  }
  bool binary(Token token) {
    const auto meaning = SyntaxBuilder::binary_operator(token);
    if (meaning) builder_.binary(*meaning, place_of(token));
    return meaning.has_value();
  }
  template <Kind Test>
  bool postfix(Token token) {
    const std::string_view keyword = Test == Kind::kIn ? "in" : "like";
    const std::size_t blank = token.find_last_of(" \t\n");
    if (ascii_lowercase(token.substr(blank + 1)) != keyword) return false;
    builder_.postfix(Test, blank != Token::npos);
    return true;
  }
  bool member(Token /*unused*/) {
    builder_.member(std::move(atom_));
    return true;
  }

  bool declare(Token token) {
    model_.parameters.push_back({.name = std::move(atom_)});
    check_size(token);
    return true;
  }
  template <Declaration::Kind Form>
  bool item(Token token) {
    ++items_;
    check_size(token);
    model_.parameters.back().kind = Form;
    model_.parameters.back().items.push_back(std::move(atom_));
    return true;
  }
  bool open_rule(Token token) {
    model_.rules.push_back({.offset = place_of(token)});
    return true;
  }
  bool close_rule(Token /*unused*/) {
    model_.rules.back().syntax = builder_.take();
    return true;
  }

  [[noreturn]] void fail_expecting(const char* what, Token at) const {
    Token rest = snippet_.source.substr(at.data() - snippet_.source.data());
    rest = rest.substr(0, rest.find_first_of(" \t\n"));
    file_.fail(place_of(at), fmt::format("expected {}, found {}", what,
                                         rest.empty() ? "the end" : excerpt(rest)));
  }

  Syntax take_constraint() { return builder_.take(); }
  CtwedgeSyntax take_model() { return std::move(model_); }

 private:
  static bool is_not(Token token) { return token == "not" || token == "NOT"; }

  [[nodiscard]] std::size_t place_of(Token token) const {
    return snippet_.place_of(token.data() - snippet_.source.data());
  }

  void check_size(Token token) const {
    if (std::ssize(model_.parameters) <= limits::kColumns && items_ <= limits::kValues) return;
    check_limits(std::ssize(model_.parameters), items_, file_.locate(place_of(token)));
  }

  bool note(Kind kind, Token token, std::string text) {
    atom_ = {.kind = kind, .offset = place_of(token), .text = std::move(text)};
    return true;
  }

  [[nodiscard]] std::string unquoted(Token token) const {
    std::string text;
    for (std::size_t at = 1; at + 1 < token.size(); ++at) {
      if (token[at] != '\\' || notation_ == Notation::kActs) {
        text += token[at];
        continue;
      }
      const std::size_t known = Token("\\\"']ntr").find(token[++at]);
      if (known == Token::npos) {
        file_.fail(place_of(token.substr(at - 1)), R"(unknown escape; write a backslash as \\)");
      }
      text += "\\\"']\n\t\r"[known];
    }
    return text;
  }

  const Text& file_;
  const Snippet& snippet_;
  Notation notation_;
  SyntaxBuilder builder_;
  Syntax atom_;
  CtwedgeSyntax model_;
  std::int64_t items_ = 0;
};

Token matched(const auto& context) {
  return {bp::_where(context).begin(), bp::_where(context).end()};
}

struct Tell {
  bool (Listener::*hear)(Token);
  void operator()(auto& context) const {
    bp::_pass(context) = (bp::_globals(context).*hear)(matched(context));
  }
};

struct Complain {
  const char* expectation;
  void operator()(auto& context) const {
    bp::_globals(context).fail_expecting(expectation, matched(context));
  }
};

constexpr auto token(auto parser, bool (Listener::*hear)(Token)) {
  return bp::omit[parser][Tell{hear}];
}

constexpr auto expected(const char* what) { return bp::eps[Complain{what}]; }

// Boost.Parser's macro finds a rule's definition by its name.
// NOLINTBEGIN(readability-identifier-naming)
constexpr bp::rule<struct Blank> blank = "blanks";
constexpr bp::rule<struct Letter> letter = "a letter";
constexpr bp::rule<struct Name> name = "a name";
constexpr bp::rule<struct Quoted> quoted = "a string";
constexpr bp::rule<struct Atom> atom = "a name or a value";
constexpr bp::rule<struct Postfix> postfix = "IN or LIKE";
constexpr bp::rule<struct Operand> operand = "an operand";
constexpr bp::rule<struct Formula> formula = "a constraint";
constexpr bp::rule<struct Heading> heading = "a heading";
constexpr bp::rule<struct Domain> domain = "values";
constexpr bp::rule<struct File> file = "a model";

constexpr auto digits = +bp::char_('0', '9');
constexpr auto space = bp::char_(' ') | bp::char_('\t', '\r');

constexpr auto blank_def =
    bp::omit[*(space | "//" >> *(bp::char_ - '\n') | "/*" >> *(bp::char_ - "*/") >> "*/")];
// Every byte outside ASCII counts as a letter, so that names may be in any script.
constexpr auto letter_def =
    bp::omit[bp::char_('a', 'z') | bp::char_('A', 'Z') | bp::char_('0', '9') | '_' | '$' |
             (bp::char_ - bp::char_('\0', '\x7F'))];
constexpr auto name_def = letter >> *(letter | '.' >> letter);

constexpr auto enclosed(char open, char close) {
  const auto escape = '\\' >> token(bp::eps, &Listener::has_escapes) >> bp::char_;
  return bp::omit[open >> *(escape | (bp::char_ - close - '\n')) >> close];
}

constexpr auto quoted_def = enclosed('"', '"') | enclosed('\'', '\'');
constexpr auto decimal = -bp::lit('-') >> digits >> -('.' >> digits) >> !(letter | '.' >> letter);
constexpr auto atom_def =
    (token(decimal, &Listener::number) | token(quoted, &Listener::string) |
     token(name, &Listener::word) | token(enclosed('[', ']'), &Listener::bracketed) |
     &(bp::lit('"') | '\'') >> expected("a string that ends on its line")) >>
    blank;

constexpr auto keywords = -((bp::lit("not") | "NOT") >> +space) >> name;
constexpr auto member = token(atom, &Listener::member) | expected("a value");
constexpr auto postfix_def = token(keywords, &Listener::postfix<Kind::kLike>) >> blank >> member |
                             token(keywords, &Listener::postfix<Kind::kIn>) >> blank >>
                                 ('{' | expected("'{'")) >> blank >> member >>
                                 *(',' >> blank >> member) >>
                                 ('}' | expected("',' or '}'")) >> blank;

constexpr auto operand_def = *(token(bp::lit('(') | '!' | '~' | name, &Listener::prefix) >>
                               blank) >>
                             (token(atom, &Listener::operand) |
                              expected("a parameter, a value or '('")) >>
                             *(token(bp::lit(')'), &Listener::close) >> blank | postfix);

constexpr auto sign = bp::lit("<=>") | "<->" | "=>" | "->" | "||" | "&&" | "==" | "!=" | "<=" |
                      ">=" | name | bp::omit[bp::char_];
constexpr auto formula_def = blank >> operand >>
                             *(token(sign, &Listener::binary) >> blank >> operand);

constexpr auto heading_def = blank >> "Model" >> !letter >> blank >> +(letter | '-' | '.') >> blank
                             >> "Parameters" >> blank >> ':' >> blank;

constexpr auto element = token(atom, &Listener::item<Declaration::Kind::kList>);
constexpr auto bound =
    token(atom, &Listener::item<Declaration::Kind::kRange>) | expected("an integer");
constexpr auto domain_def = "Boolean" >> !letter |
                            '{' >> blank >> (element | expected("a value")) >>
                                *(-(',' >> blank) >> element) >>
                                ('}' | expected("a value or '}'")) |
                            '[' >> blank >> bound >> (".." | expected("'..'")) >> blank >> bound >>
                                (']' | expected("']'")) >> blank >>
                                -("step" >> !letter >> blank >> !bp::lit(':') >> bound) |
                            expected("Boolean, {values} or [low .. high]");

constexpr auto rules_heading = "Constraints" >> blank >> ':' >> blank;
constexpr auto declaration = !rules_heading >>
                             token(token(name, &Listener::word), &Listener::declare) >> blank >>
                             (':' | expected("':'")) >> blank >> domain >> blank >> -(';' >> blank);
constexpr auto rule =
    token(bp::lit('#'), &Listener::open_rule) >> formula >>
    (token(bp::lit('#'), &Listener::close_rule) | expected("an operator or the closing '#'")) >>
    blank;
constexpr auto file_def =
    (heading | blank >> expected("'Model NAME' and then 'Parameters:'")) >> *declaration >>
    (rules_heading >> *rule >> (bp::eoi | expected("a constraint between '#' signs")) | bp::eoi |
     expected("a parameter or 'Constraints:'"));

BOOST_PARSER_DEFINE_RULES(blank, letter, name, quoted, atom, postfix, operand, formula, heading,
                          domain, file);
// NOLINTEND(readability-identifier-naming)

/// What is left after the match, if there is one.
std::optional<Token> run(const auto& parser, Token source, Listener& listener) {
  const char* at = source.data();
  const char* const end = at + source.size();
  if (!bp::prefix_parse(at, end, bp::with_globals(parser, listener))) return std::nullopt;
  return Token(at, end);
}

}  // namespace

Syntax parse_constraint(const Text& text, const Snippet& snippet, Notation notation) {
  Listener listener(text, snippet, notation);
  const Token rest = run(formula, snippet.source, listener).value();
  if (!rest.empty()) listener.fail_expecting("an operator or the end of the constraint", rest);
  return listener.take_constraint();
}

Syntax parse_first_constraint(const Text& text, const Snippet& snippet, Notation notation,
                              std::string_view& rest) {
  Listener listener(text, snippet, notation);
  rest = run(formula, snippet.source, listener).value();
  return listener.take_constraint();
}

bool looks_like_ctwedge(const Text& text) {
  const Snippet whole{.source = text.view()};
  Listener listener(text, whole, Notation::kCtwedge);
  return run(heading, whole.source, listener).has_value();
}

CtwedgeSyntax parse_ctwedge_syntax(const Text& text) {
  const Snippet whole{.source = text.view()};
  Listener listener(text, whole, Notation::kCtwedge);
  run(file, whole.source, listener);
  return listener.take_model();
}

}  // namespace tway::formats
