#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <optional>
#include <string>
#include <vector>

#include "tests/formats/scratch.hpp"
#include "tway/formats.hpp"

namespace tway {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using Sizes = std::vector<Value>;
using Names = std::vector<std::string>;

Sizes sizes_of(const Model& model) {
  Sizes sizes;
  for (Column column = 0; column < model.column_count(); ++column) {
    sizes.push_back(model.value_count(column));
  }
  return sizes;
}

Names names_of(const Model& model) {
  Names names;
  for (const Parameter& parameter : model.parameters) names.push_back(parameter.name);
  return names;
}

/// Every valid row as a string of digits, in order.
std::string valid_rows(const Model& model) {
  std::string rows;
  std::vector<Value> row(model.parameters.size());
  for (Column carry = 0; carry >= 0;) {
    if (!broken_constraint(model, row)) {
      if (!rows.empty()) rows += ' ';
      for (const Value value : row) rows += std::to_string(value);
    }
    carry = model.column_count() - 1;
    while (carry >= 0 && ++row[carry] == model.value_count(carry)) row[carry--] = 0;
  }
  return rows;
}

std::optional<Error::Kind> failure_of(const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.kind();
  }
  return std::nullopt;
}

Model levels(const std::string& text) { return parse_levels({.bytes = text, .name = "s"}); }
Model dimacs(const std::string& text) { return parse_dimacs({.bytes = text, .name = "f"}); }
Model casa(const std::string& model, const std::string& constraints = "") {
  return parse_casa({.bytes = model, .name = "m"}, {.bytes = constraints, .name = "c"});
}

TEST_CASE("a level spec gives its columns in order") {
  CHECK(sizes_of(levels("3^2 2^3")) == Sizes{3, 3, 2, 2, 2});
  CHECK(sizes_of(levels("4")) == Sizes{4});
  CHECK(sizes_of(levels(" 2, 5 ^ 2,1\n")) == Sizes{2, 5, 5, 1});
  CHECK(levels("3").parameters[0].values == Names{"0", "1", "2"});
  CHECK_FALSE(levels("3^2").strength);
}

TEST_CASE("a malformed level spec is refused at its place") {
  CHECK_THROWS_WITH(levels("3^2 2^x"),
                    "s:1:7: expected the number of columns (1 or more), found \"x\"");
  CHECK_THROWS_WITH(levels("3^"), StartsWith("s:1:3: expected the number of columns"));
  CHECK_THROWS_WITH(levels("0^2"), StartsWith("s:1:1: expected the number of values"));
  CHECK_THROWS_WITH(levels("2^3 -3"), StartsWith("s:1:5: expected the number of values"));
  CHECK_THROWS_WITH(levels("3x4"), ContainsSubstring("found \"3x4\""));
  CHECK_THROWS_WITH(levels(""), ContainsSubstring("found the end"));
}

TEST_CASE("a model past the limits is too large, not malformed") {
  const std::string spec = GENERATE("2^100001", "2^60000 2^60000", "2000001", "1000^100000",
                                    "2^99999999999999999999999");
  CHECK(failure_of([&] { levels(spec); }) == Error::Kind::kTooLarge);
  CHECK(failure_of([] { casa("2 2 2000000 2000000"); }) == Error::Kind::kTooLarge);
  CHECK(failure_of([] { dimacs("p cnf 4000000000 0"); }) == Error::Kind::kTooLarge);
}

TEST_CASE("CASA values are numbered through all columns") {
  const Model model = casa("3\n3\n2 3 2\n", "2\n2\n- 0 - 3\n3\n-1 +2 +6\n");
  CHECK(model.strength == 3);
  CHECK(valid_rows(model) == "000 001 020 021 100 101 111 121");
  CHECK(to_string(model.constraints[1].location) == "c:4:1");
}

TEST_CASE("CASA's -0 and +0 differ") {
  CHECK(valid_rows(casa("1 1 3", "1 1 -0")) == "1 2");
  CHECK(valid_rows(casa("1 1 3", "1 1 +0")) == "0");
}

TEST_CASE("CASA constraints may be empty or contradictory") {
  CHECK(valid_rows(casa("1 1 2", "0")) == "0 1");
  CHECK(valid_rows(casa("1 1 2", "\n")) == "0 1");
  CHECK(valid_rows(casa("1 1 2", "1 0")).empty());
}

TEST_CASE("malformed CASA files are refused at their place") {
  CHECK_THROWS_WITH(casa("2\n3\n2 2\n"), StartsWith("m:3:4: expected the size of column 3 of 3"));
  CHECK_THROWS_WITH(casa("2\n2\n2 2 2\n"), StartsWith("m:3:5: expected the end after 2 column"));
  CHECK_THROWS_WITH(casa("2 2 2 2", "1\n2\n- 0 - 4"),
                    "c:3:7: expected a value number (0 to 3), found \"4\"");
  CHECK_THROWS_WITH(casa("2 2 2 2", "1\n2\n- 0 3"), StartsWith("c:3:5: expected '+' or '-'"));
  CHECK_THROWS_WITH(casa("2 2 2 2", "2000000000\n1 - 0\n"), ContainsSubstring("clause 2 of"));
  CHECK_THROWS_WITH(casa("2 2 2 2", "1\n1 - 0\n1 - 2"), StartsWith("c:3:1: expected the end"));
}

TEST_CASE("DIMACS clauses may share or span lines") {
  const Model model = dimacs("p cnf 3 3\n1 2 0 -1\nc between\n  3 0\n-2 -3");
  CHECK(valid_rows(model) == "010 101");
  CHECK(model.parameters[0].values == Names{"false", "true"});
  CHECK(to_string(model.constraints[1].location) == "f:2:7");
  CHECK(valid_rows(dimacs("p cnf 2 1\n1 0\n%\n0\n")) == "10 11");
}

TEST_CASE("DIMACS comments name variables") {
  const Model model = dimacs(
      "c made in 2024\nc 1 Dark mode \nc 1 Second\nc 2$ _X1\nc 4 17\nc 3rd try\nc 9 Beyond\n"
      "p cnf 5 0\nc 5 Late\n");
  CHECK(names_of(model) == Names{"Dark mode", "_X1", "x3", "x17", "Late"});
}

TEST_CASE("malformed DIMACS files are refused at their place") {
  CHECK_THROWS_WITH(dimacs("c no header\n1 2 0"), StartsWith("f:2:1: expected the header"));
  CHECK_THROWS_WITH(dimacs("p cnf 2 1\n1 -3 0"),
                    "f:2:3: expected a literal (-2 to 2), found \"-3\"");
  CHECK_THROWS_WITH(dimacs("p cnf 2 2\n1 0\n"), StartsWith("f:2:4: expected clause 2 of 2"));
  CHECK_THROWS_WITH(dimacs("p cnf 2 1\n1 0\n2 0"), StartsWith("f:3:1: expected the end"));
  CHECK_THROWS_WITH(dimacs("p cnf 0 0"), StartsWith("f:1:7: expected the number of variables"));
}

TEST_CASE("encodings and line ends do not change a model") {
  using std::string_literals::operator""s;
  const std::string text = GENERATE(
      "\xEF\xBB\xBF"s + "c 1 \u00E9\np cnf 1 1\n1 0\n", "c 1 \u00E9\r\np cnf 1 1\r\n1 0\r\n"s,
      "c 1 \u00E9\rp cnf 1 1\r1 0\r"s, "c 1 \u00E9\r\r\np cnf 1 1\r\r\n1 0"s,
      "\xFF\xFE"s + "c\0 \0001\0 \0\xE9\0\n\0p\0 \0c\0n\0f\0 \0001\0 \0001\0\n\0001\0"s);
  const Model model = dimacs(text);
  CHECK(names_of(model) == Names{"\u00E9"});
  CHECK(valid_rows(model) == "1");
  CHECK(model.constraints[0].location.line == 3);
}

TEST_CASE("bytes that are not text are refused at their place") {
  CHECK_THROWS_WITH(dimacs("c 1 a\nc 2 \u00E9\xE9\np cnf 2 0"),
                    StartsWith("f:2:6: expected UTF-8 text, found the byte 0xE9"));
  CHECK_THROWS_WITH(dimacs(std::string("p\0 ", 3)), StartsWith("f:1:2: expected UTF-8"));
  CHECK_THROWS_WITH(dimacs("\xFF\xFEp"), ContainsSubstring("UTF-16"));
}

TEST_CASE("content decides a file's format, and then its extension") {
  const test::Scratch scratch;
  const auto load = [&](const std::string& name, const std::string& bytes) {
    scratch.write(name, bytes);
    return load_model(scratch.path(name)).model;
  };
  CHECK(sizes_of(load("a.model", "c a formula\np cnf 3 0\n")) == Sizes{2, 2, 2});
  CHECK(sizes_of(load("b.txt", "2\n2\n4 5\n")) == Sizes{4, 5});
  CHECK(sizes_of(load("c", "4^2 5\n")) == Sizes{4, 4, 5});
  CHECK_THROWS_WITH(load("d.CNF", "1 -2 0\n"), ContainsSubstring("expected the header"));
  CHECK(sizes_of(load("e.model", "2FA: x, ^y\nB: 1, 2, 3\n")) == Sizes{2, 3});
  CHECK_THROWS_WITH(load("f.model", "\n"), ContainsSubstring("found nothing"));
  CHECK_THROWS_WITH(load("g.constraints", "0\n"), ContainsSubstring("give the .model file"));
}

TEST_CASE("a CASA model picks up the constraints beside it") {
  const test::Scratch scratch;
  const std::string name = GENERATE("v1.2.model", "v1.2.citmodel");
  scratch.write(name, "1 1 3");
  CHECK(valid_rows(load_model(scratch.path(name)).model) == "0 1 2");

  scratch.write("v1.2.constraints", "1 1 - 1");
  const LoadedModel loaded = load_model(scratch.path(name));
  CHECK(valid_rows(loaded.model) == "0 2");
  CHECK(loaded.files == Names{scratch.path(name), scratch.path("v1.2.constraints")});
}

TEST_CASE("an argument is a level spec or a path") {
  CHECK(sizes_of(load_model("2 2 3 3").model) == Sizes{2, 2, 3, 3});
  CHECK_THROWS_WITH(load_model("3^1.5"), ContainsSubstring("expected the number of columns"));
  CHECK_THROWS_WITH(load_model("3way.model"), StartsWith("cannot read '3way.model': No such"));
  CHECK_THROWS_WITH(load_model("."), ContainsSubstring("Is a directory"));
}

}  // namespace
}  // namespace tway
