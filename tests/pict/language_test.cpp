#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <sstream>

#include "tests/support/brute_force.hpp"
#include "tway/pict.hpp"

namespace tway {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using Names = std::vector<std::string>;

LoadedModel load(const std::string& text, const PictSyntax& syntax = {}) {
  return parse_pict({.bytes = text, .name = "m"}, syntax);
}

Model parse(const std::string& text, const PictSyntax& syntax = {}) {
  return load(text, syntax).model;
}

/// Each valid row as its values run together.
std::string valid(const std::string& text, const PictSyntax& syntax = {}) {
  const Model model = parse(text, syntax);
  std::string list;
  for (const Row row : testing::valid_rows(lowered(model))) {
    if (!list.empty()) list += ' ';
    for (std::size_t column = 0; column < row.size(); ++column) {
      list += model.parameters[column].values[row[column]];
    }
  }
  return list;
}

std::string written(const Model& model) {
  std::ostringstream out;
  write_pict(out, model);
  return out.str();
}

TEST_CASE("a parameter line gives aliases, weights, negative values, reuse and an order") {
  const Model model =
      parse("# note\nA @ 3: x | y (5), ~ -1, f(2), h(x), g (0),\n$B, <a>, <c>, z # z\n");
  const Parameter& first = model.parameters[0];
  CHECK(first.name == "A");
  CHECK(first.order == 3);
  CHECK(first.values == Names{"x", "-1", "f", "h(x)", "g (0)", ""});
  CHECK(first.traits_of(0) == ValueTraits{.aliases = {"y"}, .weight = 5});
  CHECK(first.traits_of(2).weight == 2);
  const Parameter& second = model.parameters[1];
  CHECK(second.is_result);
  CHECK(second.negative_values() == std::vector<Value>{1});
  CHECK(second.values[6] == "<c>");
  CHECK(second.values[7] == "z # z");
}

TEST_CASE("separators and the negative prefix can be any character") {
  const Model model = parse("A: 1,5;x·y;¬z\nB:1\n{A;B}", {";", "·", "¬"});
  CHECK(model.parameters[0].values == Names{"1,5", "x", "z"});
  CHECK(model.parameters[0].traits_of(1).aliases == Names{"y"});
  CHECK(model.negative_prefix == "¬");
  CHECK(model.sub_models.at(0).columns == std::vector<Column>{0, 1});
}

TEST_CASE("constraints follow PICT's precedence, types and letter case") {
  const std::string both = "A: 1, 2\nB: x, y\n";
  CHECK(valid(both + R"([a]=1 or not[A]=1and[b]="Y";)") == "1x 1y 2y");
  CHECK(valid(both + "IF\n[A] = 1\n# why\nTHEN [B] = \"x\" ELSE [B] NOT IN {\"x\"};") == "1x 2y");
  CHECK(valid("A: 1.10, 010, 0x10, 1e3\n[A] IN {1.1, 16} OR [A] > 999;") == "1.10 0x10 1e3");
  CHECK(valid("A: 10, 5, none\n[A] < \"5\";") == "10");
  CHECK(valid("Ё: Омск, Томск, ок\n[ё] LIKE \"?МС*\";") == "Омск");
  CHECK(valid("A: a, A\n[A] = \"a\";", {.case_sensitive = true}) == "a");
  CHECK(valid("A]: a\"b, c\\d, e\n"
              R"([A\]] IN {"a\"b", "c\\d"};)") == "a\"b c\\d");
  CHECK(valid("A: 1, ~2\nB: 1, ~3\nIF IsNegative() THEN IsPositive(B);") == "11 21");
}

TEST_CASE("the traps of PICT's reader are gone") {
  CHECK(valid("A: x, y, z\nNOT [A] IN {\"x\", \"y\"};") == "z");
  CHECK(parse("Iface: a[0], b\nNotes [old]: c, d").parameters.size() == 2);
  CHECK(parse("A: 1\r\nB: 1\r\n{A, B} @ 2 \r\n").sub_models.at(0).strength == 2);
  CHECK(groups_of(parse("A: 1\nB: 1\n{A, B}")).at(0).strength == 2);
  CHECK_THROWS_WITH(parse("Colour: red\n[Color] = \"red\";"),
                    R"(m:2:1: unknown parameter "Color"; did you mean "Colour"?)");
  CHECK_THROWS_AS(parse("A: x\nIF A = \"x\" THEN A IN {\"x\", \"y\"};"), PictConstraintError);
  CHECK_THROWS_WITH(parse("A: x\nIsNegative(A) OR [A] IN {\"x\", \"y\"};"),
                    ContainsSubstring("parentheses"));
}

TEST_CASE("two slashes start a comment only where PICT would fail") {
  CHECK(valid("// one\nA: 1, 2\n//2\n[A] = 1\n// three, four\n;") == "1");
  const LoadedModel loaded = load("//host: a, b");
  CHECK(loaded.model.parameters.at(0).name == "//host");
  CHECK(loaded.warnings.size() == 1);
}

TEST_CASE("arithmetic has the usual precedence") {
  CHECK(valid("A: 1, 2, 3\nB: 1, 2, 3\n[A] + [B] * 2 = 7;") == "13 32");
  CHECK(valid("A: 1, 2, 3\nB: 1, 2, 3\n([A]-1) * [B] % 4 = 3 OR [A] / [B] - -1 = 4;") == "23 31");
}

TEST_CASE("a conditional parameter is absent exactly when its condition fails") {
  const std::string model = "A: x, y\nB: 1, 2\n[B] APPLIES IF [A] = \"x\"";
  CHECK(valid(model + ";") == "x1 x2 yN/A");
  CHECK(valid(model + " ELSE 2;") == "x1 y2");
  CHECK(valid(model + " ELSE \"-\"; [B] < 2;") == "x1");
  CHECK(valid(model + " ELSE \"-\"; [B] <> 1;") == "x2 y-");
  CHECK(valid(model + " ELSE \"-\"; [B] = \"-\";") == "y-");
  CHECK(valid("A: 0, 1\nB: b\nC: c\n[B], [C] APPLIES IF [A] = 1 ELSE \"-\";") == "0-- 1bc");
}

TEST_CASE("mistakes are reported at their line and column") {
  const auto [rest, message] = GENERATE(table<std::string, std::string>({
      {"a: 3", "m:3:1: there is already a parameter"},
      {"C: ~1", "m:3:1: \"C\" needs a value that is not negative"},
      {"C", "m:3:1: expected a parameter such as"},
      {"{A, B} @ 3", "m:3:8: expected @ and an order from 1 to 2"},
      {"{A}\nC: 1", "m:4:1: expected a sub-model"},
      {"[A] = 1", "m:3:8: expected ';', found the end"},
      {"IF [A] = 1 [B] = \"x\";", "m:3:12: expected THEN"},
      {"[A] != 1;", "m:3:5: expected ';', found \"!= 1;\"; write <>"},
      {"[A] = \"1\";", "m:3:7: cannot compare"},
      {R"([B] = "\n";)", "m:3:9: expected \\, \" or ]"},
      {"[A] = 1;\nC: 1", "m:4:1: expected a constraint"},
      {"[B] APPLIES IF [B] = \"x\";", "m:3:1: whether \"B\" applies"},
      {std::string(500, '(') + "[A] = 1;", "m:3:201: a constraint may nest at most"},
  }));
  CHECK_THROWS_WITH(parse("A: 1, 2\nB: x, y\n" + rest), StartsWith(message));
}

TEST_CASE("a misspelt value or sub-model is a warning") {
  const Names warnings = load("Size: small, large\n{Sise}\n[Size] <> \"smal\";").warnings;
  REQUIRE(warnings.size() == 2);
  CHECK_THAT(warnings[0], StartsWith("m:2:2") && ContainsSubstring("did you mean \"Size\""));
  CHECK_THAT(warnings[1], StartsWith("m:3:11") && ContainsSubstring("did you mean \"small\""));
}

TEST_CASE("reuse cannot grow a model past the limits") {
  std::string text = "P0: a, b\n";
  for (int line = 1; line < 40; ++line) {
    const std::string earlier = "<P" + std::to_string(line - 1) + ">";
    text.append("P")
        .append(std::to_string(line))
        .append(":")
        .append(earlier)
        .append(",")
        .append(earlier) += '\n';
  }
  CHECK_THROWS_WITH(parse(text), ContainsSubstring("the limits are"));
}

TEST_CASE("seeds match by name, and repeats and rows held by others appear once") {
  const Model model = parse("A: x | y, ~x\nB: 1, 2\n$R: ok");
  const ParsedArray seeds =
      parse_pict_seeds(model, {.bytes = "b\tA\t$R\n1\n1\tY\tok\n1\tx\n\t~x\t?\tsurplus\n\n2\tx\n"});
  CHECK(seeds.rows == Array{{0, 0, kUnset}, {1, kUnset, kUnset}});
  CHECK(seeds.lines == std::vector{3, 5});
  CHECK(seeds.warnings == Names{"line 6: a blank line ends a seed file, so the rest is ignored"});
}

TEST_CASE("the writer keeps every feature, and refuses what would change") {
  const std::string text =
      "A @ 3: x | y (5), ~z, f(2) (1)\nB: 1, 2, N/A\n$R: ok, no\n\n{ A, B } @ 1\n\n"
      "[B] APPLIES IF [A] <> \"z\" ELSE \"N/A\";\nIF [A] = \"x\" THEN [$R] = \"ok\";\n";
  CHECK(written(parse(text)) == text);
  for (const char* value : {"a,b", "a|b", "~a", " a", "a\nb"}) {
    CHECK_THROWS_WITH(written({.parameters = {{.name = "A", .values = {value, "z"}}}}),
                      StartsWith("PICT cannot express"));
  }
  CHECK_THROWS_WITH(
      written({.parameters = {{.name = "A", .values = {"a", "A"}}}, .constraints = {{is(0, 0)}}}),
      ContainsSubstring("singles out"));
}

}  // namespace
}  // namespace tway
