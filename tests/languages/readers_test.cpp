// ACTS, CTWedge and JSON models: what they say, how they go wrong, and hard cases from the field.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/brute_force.hpp"
#include "tway/convert.hpp"
#include "tway/explain.hpp"
#include "tway/formats.hpp"
#include "tway/generate.hpp"
#include "tway/verify.hpp"

namespace tway::testing {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using Names = std::vector<std::string>;

Model load(const std::string& path) { return load_model(TWAY_SOURCE_DIR "/" + path).model; }
Model read(const std::string& text) { return parse_model({.bytes = text, .name = "m"}).model; }

Model acts(const std::string& rest) {
  return read("[Parameter]\nPay (enum) : card, cash\nItems (int) : -1, 0, 5\n" + rest);
}
Model acts_rule(const std::string& rule) { return acts("[Constraint]\n" + rule); }

std::string repeated(const std::string& text, int times) {
  std::string whole;
  while (times-- > 0) whole += text;
  return whole;
}

/// The number of valid tuples, once a first array has been found to cover them.
std::uint64_t tuples_covered(const Model& model) {
  const Verdict verdict =
      verify(model, generate(model, {.effort = 0, .threads = 1}).rows, {.threads = 1});
  CHECK(verdict.ok());
  return verdict.covered;
}

TEST_CASE("pairs that only a chain of rules excludes are neither printed nor lost") {
  CHECK(tuples_covered(load("tests/cases/implied-exclusions.txt")) == 118);
}

TEST_CASE("a constraint on fewer columns than the strength leaves dead values with a cause") {
  Model model = load("tests/cases/small-constraint-group.txt");
  model.strength = 3;
  CHECK(tuples_covered(model) == 28);
  CHECK(describe(model).dead_values == std::vector<Cell>{{0, 2}, {1, 0}});
  CHECK_THAT(why_impossible(model, {{0, 2}}), ContainsSubstring("group.txt:11:1"));
  CHECK(why_impossible(model, {{0, 1}}).empty());
}

TEST_CASE("pairs that unit propagation cannot exclude are not chased") {
  CHECK(tuples_covered(load("tests/cases/many-options.cnf")) == 78'674);
}

TEST_CASE("a contradiction names its constraints and no others") {
  CHECK_THROWS_WITH(generate(load("tests/cases/contradiction.ctw")),
                    ContainsSubstring(":11:") && ContainsSubstring(":12:") &&
                        ContainsSubstring(":14:") && ContainsSubstring(":15:") &&
                        !ContainsSubstring(":13:"));
}

TEST_CASE("the example models give arrays, and survive a trip through JSON") {
  for (const char* path : {"models/backup.txt", "models/thermostat.ctw", "models/deployment.json",
                           "tests/fuzz/seeds/backup.xml"}) {
    CAPTURE(path);
    const Model model = load(path);
    CHECK(tuples_covered(read(write_model(model, ModelFormat::kJson).text)) ==
          tuples_covered(model));
  }
}

TEST_CASE("arithmetic over columns with a vast product is not enumerated") {
  Model model = read(
      "Model M Parameters: a:[1..40] b:[1..40] c:[1..40] d:[1..40] e:[1..40] f:[1..40]\n"
      "Constraints: # a + b + c + d + e + f >= 235 #");
  CHECK(tuples_covered(model) == 15 * 21);
}

TEST_CASE("a comparison is false after a division by zero or an overflow") {
  CHECK(valid_rows(acts_rule("5 / Items != 7")).size() == 4);
  CHECK(valid_rows(acts_rule("!(5 % Items = 0)")).size() == 2);
  CHECK(valid_rows(acts_rule("Items * 9223372036854775807 != 1")).size() == 4);
}

TEST_CASE("ACTS text has relations, base and invalid values, groups and a test set") {
  const LoadedModel loaded =
      parse_model({.bytes = "\xEF\xBB\xBF-- shop\r\n[ system ]\r\nStrength: 1\r\n"
                            "[Parameters]\r\nn (INTEGER) : 1, [2] ; -1\r\n"
                            "not (enum) : a: b, f(x)\r\n"
                            "[Group]\r\nNum of Params: 1\r\nDomain Size: 2\r\n"
                            "[Relation]\r\nR1 : (n, P2, 2)\r\n"
                            "[Constraint]\r\nC1: n = 1 => not != \"a: b\"\r\n"
                            "not = \"a: b\" || n < 3 n != 0\r\n"
                            "[Test Set]\r\nnot, n\r\nf(x), *\r\na: b, 1\r\n",
                   .name = "m"});
  const Model& model = loaded.model;
  CHECK(model.strength == 1);
  CHECK(model.parameters[0].values == Names{"1", "2", "-1"});
  CHECK(model.parameters[0].traits_of(1).base);
  CHECK(model.parameters[0].negative_values() == std::vector{2});
  CHECK(model.parameters[2].values == Names{"v0", "v1"});
  CHECK(model.terms.at(0).factors.at(0).columns == std::vector{0, 2});
  CHECK(model.constraints.size() == 3);
  CHECK(model.required == Array{{kUnset, 1, kUnset}});
  REQUIRE(loaded.warnings.size() == 2);
  CHECK_THAT(loaded.warnings[0], ContainsSubstring("starts another constraint"));
  CHECK(loaded.warnings[1] ==
        "m:18:1: this test is left out, because it breaks the constraint at m:13:5");
  for (const ModelFormat format : {ModelFormat::kActs, ModelFormat::kActsXml}) {
    CHECK(read(write_model(model, format).text).parameters[0].traits == model.parameters[0].traits);
  }
}

TEST_CASE("CTWedge reads a bare word as a value first, and then as a parameter") {
  const std::string start =
      "// a line\nModel M /* free */ Parameters: Slide: {Conveyor, 16MP} Conveyor: {TRUE, FALSE}\n"
      "Other: {16MP} step: [0 .. 5] step 5 Constraints:";
  CHECK(read(start).parameters[1].values == Names{"true", "false"});
  CHECK(read(start).parameters[3].values == Names{"0", "5"});
  CHECK(valid_rows(read(start + "# Slide == Conveyor and !Conveyor=true & step > 0 #")) ==
        Array{{0, 1, 0, 1}});
  CHECK(valid_rows(read(start + "# Slide == Other AND Conveyor # # not (step > 0) #")) ==
        Array{{1, 0, 0, 0}});
}

TEST_CASE("JSON keeps every feature, and the spelling of numbers") {
  const std::string text =
      write_model(load("tests/fuzz/seeds/every-key.json"), ModelFormat::kJson).text;
  const Model model = read(text);
  CHECK(valid_rows(model) == valid_rows(load("tests/fuzz/seeds/every-key.json")));
  CHECK(model.parameters[0].values == Names{"x", "y", "1.10"});
  CHECK(model.parameters[0].traits_of(1) ==
        ValueTraits{.aliases = {"z"}, .weight = 2, .base = true});
  CHECK(model.parameters[0].order == 2);
  CHECK(model.parameters[1].values == Names{"-2", "0", "2", "4", "-"});
  CHECK(model.parameters[1].applies.value().absent == 4);
  CHECK(model.parameters[3].is_result);
  CHECK(model.constraints.at(0).name == "one");
  CHECK(model.sub_models.at(0).columns == std::vector{1, 2});
  CHECK(model.terms.at(0).unwanted == std::vector<Cell>{{4, 2}});
  CHECK(model.required == Array{{kUnset, kUnset, 0, kUnset}});
  CHECK(with_hidden_columns(model, std::vector{0, 2, 1, 0}).back() == 0);
  CHECK(with_hidden_columns(model, std::vector{1, 4, 1, 0}).back() == 1);
}

TEST_CASE("a mistake in a constraint has its place and a suggestion") {
  CHECK_THROWS_WITH(acts_rule("Pay = \"card\" => Itmes > 0"),
                    R"(m:5:17: unknown parameter "Itmes"; did you mean "Items"?)");
  CHECK_THROWS_WITH(acts_rule("Pay = \"crad\""),
                    R"(m:5:7: "Pay" has no value "crad"; did you mean "card"?)");
  CHECK_THROWS_WITH(acts_rule("Pay = card"), ContainsSubstring("put it in quotes"));
  CHECK_THROWS_WITH(acts_rule("Pay + 1 = 2"), StartsWith("m:5:1: arithmetic needs"));
  CHECK_THROWS_WITH(acts_rule("Pay = Items"), StartsWith("m:5:7: cannot compare"));
  CHECK_THROWS_WITH(acts_rule("Items"), ContainsSubstring("is not Boolean"));
  CHECK_THROWS_WITH(acts_rule("(Items > 0"), "m:5:1: this '(' is never closed");
  CHECK_THROWS_WITH(acts_rule("Items > 0 &&"), StartsWith("m:5:13: expected a parameter"));
  CHECK_THROWS_WITH(acts_rule("Items > 0 xor Pay"), StartsWith("m:5:11: expected an operator"));
  CHECK_THROWS_WITH(read("Model M Parameters: a: {left, right}\nConstraints: # a = rigth #"),
                    StartsWith("m:2:20:") && ContainsSubstring(R"(did you mean "right"?)"));
  const std::string json = R"({"version": 1, "parameters": [{"name": "a", "values": ["x"]}],)"
                           "\n";
  CHECK_THROWS_WITH(read(json + R"("constraints": ["a = \"x\" && b"]})"),
                    StartsWith("m:2:31: unknown"));
  CHECK_THROWS_WITH(
      read("<System><Parameters><Parameter name='a' type='2'><values><value>true</value>"
           "</values></Parameter></Parameters><Constraints>\n"
           "<Constraint text='a &amp;&amp; b'/></Constraints></System>"),
      StartsWith("m:2:32: unknown"));
}

TEST_CASE("JSON that is only a string is refused, and any order of PICT's is read back") {
  CHECK_THROWS_WITH(parse_model({.bytes = R"("")", .name = "m.json"}),
                    StartsWith("m.json:1:1: expected an object"));
  const Model model = read("A @ 7777777777: x, y\nB: x, y\n");
  CHECK(read(write_model(model, ModelFormat::kJson).text).parameters[0].order ==
        model.parameters[0].order);
}

TEST_CASE("nothing that could hold a constraint is passed over") {
  const std::string json = R"({"version": 1, "parameters": [{"name": "a", "values": [1]}], )";
  CHECK_THROWS_WITH(read(json + R"("constraint": []})"),
                    ContainsSubstring(R"(mean "constraints")"));
  CHECK_THROWS_WITH(read(json + R"("constraints": ["a = 2"], "constraints": []})"),
                    ContainsSubstring("appears twice"));
  CHECK_THROWS_WITH(read(R"({"version": 2})"), ContainsSubstring("version 1"));
  CHECK_THROWS_WITH(acts("[Constriant]\nItems > 0"), ContainsSubstring(R"(mean "Constraint")"));
  CHECK_THROWS_WITH(acts("Gift : true, false"), StartsWith("m:4:1: expected 'name (type)"));
  CHECK_THROWS_WITH(acts("Pay (enum) : x"), ContainsSubstring("declared twice"));
  CHECK_THROWS_WITH(read("<System><Constrains/></System>"), ContainsSubstring("Constraints"));
}

TEST_CASE("deep nesting and vast ranges are refused, but long chains are not") {
  CHECK_THROWS_WITH(acts_rule(repeated("!", 500) + "true"), ContainsSubstring("400 deep"));
  CHECK_THROWS_WITH(acts_rule(repeated("(", 100'000)), ContainsSubstring("400 deep"));
  CHECK_THROWS_WITH(acts_rule(repeated("1 + ", 100'000) + "1 = 2"), ContainsSubstring("400 deep"));
  CHECK_THROWS_WITH(read(R"({"version": )" + repeated("[", 100'000)), ContainsSubstring("32 deep"));
  CHECK_THROWS_WITH(read("Model M Parameters: a: [-9223372036854775808 .. 9223372036854775807]"),
                    ContainsSubstring("the limits are"));
  CHECK(tuples_covered(
            acts_rule(repeated("(", 2000) + "Items = 0" + repeated(" || false)", 2000))) == 2);
  CHECK(tuples_covered(acts_rule(repeated("Items >= 0 <=> ", 390) + "Pay = \"card\"")) == 3);
}

TEST_CASE("a format that cannot say something refuses with the reason") {
  CHECK_THROWS_WITH(write_model(load("models/backup.txt"), ModelFormat::kCtwedge),
                    "CTWedge cannot express mixed strength");
  CHECK_THROWS_WITH(write_model(load("models/deployment.json"), ModelFormat::kActs),
                    ContainsSubstring("the weights in \"System\""));
  CHECK_THROWS_WITH(write_model(acts(""), ModelFormat::kDimacs), ContainsSubstring("3 values"));
  CHECK_THROWS_WITH(write_model(read("Dark mode: on, off\n"), ModelFormat::kActs),
                    ContainsSubstring("not an identifier"));
}

}  // namespace
}  // namespace tway::testing
