#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "tway/formats.hpp"

namespace tway {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

Model shop() {
  return {.parameters = {{.name = "Pay", .values = {"card", "cash, exact"}},
                         {.name = "Items", .values = {"1", "2", "10"}},
                         {.name = "Gift", .values = {"false", "true"}}}};
}

ParsedArray parse(const Model& model, const std::string& text) {
  return parse_array(model, {.bytes = text, .name = "a"});
}

std::string written(const Model& model, const Array& rows, ArrayFormat format) {
  std::ostringstream out;
  write_array(out, model, rows, format);
  return out.str();
}

TEST_CASE("CSV and TSV have a header and quote only where they must") {
  Model model = shop();
  model.parameters[2].name = "5\" box";
  const Array rows{{0, 2, 1}, {1, kUnset, 0}};
  CHECK(written(model, rows, ArrayFormat::kCsv) ==
        "Pay,Items,\"5\"\" box\"\ncard,10,true\n\"cash, exact\",*,false\n");
  CHECK(written(model, rows, ArrayFormat::kTsv) ==
        "Pay\tItems\t5\" box\ncard\t10\ttrue\ncash, exact\t*\tfalse\n");
}

TEST_CASE("JSON, Markdown and Excel keep odd values as text") {
  const Model model{.parameters = {{.name = "a|\"b\"",
                                    .values = {"=1+1", "010", "x\\y\n", "-5", "<b>*", "a;=1"}}}};
  const Array rows{{0}, {1}, {2}, {3}, {4}, {5}, {kUnset}};
  CHECK(written(model, {{2}, {kUnset}}, ArrayFormat::kJson) ==
        "[\n"
        R"(  {"a|\"b\"": "x\\y\u000a"},)"
        "\n"
        R"(  {"a|\"b\"": null})"
        "\n]\n");
  CHECK(written(model, {{2}, {4}, {kUnset}}, ArrayFormat::kMarkdown) ==
        "| a\\|\"b\" |\n| --- |\n| x\\\\y&#10; |\n| \\<b\\>\\* |\n| * |\n");
  CHECK(written(model, rows, ArrayFormat::kExcel) ==
        "\uFEFF\"a|\"\"b\"\"\"\r\n'=1+1\r\n'010\r\n\"x\\y\n\"\r\n-5\r\n<b>*\r\n\"a;=1\"\r\n*\r\n");
  for (const char* name : {"json", "jsonl", "markdown", "excel", "acts", "casa", "pict-json"}) {
    CAPTURE(name);
    CHECK(parse(model, written(model, rows, *array_format_named(name))).rows == rows);
  }
}

TEST_CASE("CASA numbers values straight through, and ACTS has six comment lines") {
  CHECK(written(shop(), {{1, 2, 0}}, ArrayFormat::kCasa) == "1\n1 4 5\n");
  CHECK_THAT(written(shop(), {{0, 2, 0}}, ArrayFormat::kActs),
             ContainsSubstring(
                 "parameter: 3\n# Number of configurations: 1\nPay,Items,Gift\ncard,10,false\n"));
}

TEST_CASE("a value's names take turns, and a free cell is never spelt as a value") {
  Model model{.parameters = {{.name = "A", .values = {"a", "*"}}, {.name = "B", .values = {"b"}}},
              .negative_prefix = "~"};
  model.parameters[0].edit_traits(0) = {.aliases = {"x", "y"}, .negative = true};
  const Array rows{{0, 0}, {0, 0}, {1, 0}, {0, 0}, {0, 0}, {kUnset, 0}};
  const std::string text = written(model, rows, ArrayFormat::kCsv);
  CHECK(text == "A,B\n~a,b\n~x,b\n*,b\n~y,b\n~a,b\n,b\n");
  CHECK(parse(model, text).rows == rows);
  CHECK(parse(model, "A\nY").rows == Array{{0, kUnset}});
}

TEST_CASE("other tools' arrays are read by name or by number") {
  const std::string text = GENERATE(
      R"([{"gift": true, "Items": 10, "Pay": "card", "id": 7}])",
      R"([[{"key": "Pay", "value": "card"}, {"value": "10", "key": "Items"}, {"key": "Gift", "value": "TRUE"}]])",
      "Results\n\nGift | Pay | Items\n:-: | --- | --:\ntrue | card | 1E+01\n",
      "Number of configurations: 1\n\n------\n\nConfiguration #1:\n\n1 = Pay=card\n2 = Items=10\n3 "
      "= Gift=true\n\n------\n",
      "Number of parameters: 3\nNumber of configurations: 1\n--------\n0 2 1\n", "1\n0 4 6\n");
  CHECK(parse(shop(), text).rows == Array{{0, 2, 1}});
}

TEST_CASE("mistakes in JSON, Markdown and CASA arrays have a place") {
  CHECK_THROWS_WITH(parse(shop(), "{\"Pay\": \"card\"}\n{\"Itemz\": 1}"),
                    StartsWith("a:2:") && ContainsSubstring("did you mean \"Items\""));
  CHECK_THROWS_WITH(parse(shop(), "[{\"Pay\": \"card\"},\n{\"Pay\" 1}]"),
                    StartsWith("a:2:") && ContainsSubstring("JSON"));
  CHECK_THROWS_WITH(parse(shop(), "[{\"Pay\": [1]}]"), StartsWith("a:1:10: expected rows"));
  CHECK_THROWS_WITH(parse(shop(), "|Pay|Gift|\n|--|--|\n|card|\n"),
                    StartsWith("a:3:1: expected 2 cells"));
  CHECK_THROWS_WITH(parse(shop(), "2\n0 4 6\n"), StartsWith("a:1:1: expected 2 rows"));
  CHECK_THROWS_WITH(parse(shop(), "1\n0 1 6\n"), StartsWith("a:2:3:"));
}

TEST_CASE("rows that do not fit the model are not written") {
  CHECK_THROWS_AS(written(shop(), {{0, 3, 0}}, ArrayFormat::kCsv), Error);
  CHECK_THROWS_AS(written(shop(), {{0, 0}}, ArrayFormat::kCsv), Error);
}

TEST_CASE("formats are found by name and by extension") {
  CHECK(array_format_named("TSV") == ArrayFormat::kTsv);
  CHECK_FALSE(array_format_named("xlsx"));
  CHECK(array_format_of_file("out.csv/rows.TSV") == ArrayFormat::kTsv);
  CHECK_FALSE(array_format_of_file("tsv"));
}

TEST_CASE("the same rows are read however they were saved") {
  const std::string text = GENERATE(
      "Pay,Items,Gift\ncard,10,true\n\"cash, exact\",1,false\n",
      "card,10,true\n\"cash, exact\",1,false",
      "Gift,Pay,Items\ntrue,card,10\nfalse,\"cash, exact\",1\n",
      "Pay\tItems\tGift\ncard\t10\ttrue\ncash, exact\t1\tfalse\n",
      "\xEF\xBB\xBFPay;Items;Gift\r\ncard;10;TRUE\r\ncash, exact;1;FALSE\r\n;;\r\n",
      "sep=;\nPay;Items;Gift\ncard;10;true\ncash, exact;1;false\n",
      "# ACTS Test Suite, \"v3\n# '*' is don't care\nPay,Items,Gift\ncard,10,true\n\"cash, "
      "exact\",1,false\n",
      "Tests, by hand,\n\nPAY , items , gift,\n\n Card , 10.0 , 1,\n \"cash, exact\" ,1,0,\n\n",
      "\"Pay\",\"Items\",\"Gift\"\n\"card\",\"10\",\"true\"\n\"cash, exact\",\"1\",\"false\"\n",
      "card  10 1\n\"cash, exact\" 1  0 \n");
  CAPTURE(text);
  const ParsedArray parsed = parse(shop(), text);
  CHECK(parsed.rows == Array{{0, 2, 1}, {1, 0, 0}});
  CHECK(parsed.warnings.empty());
}

TEST_CASE("stars, empty cells and absent columns are free") {
  CHECK(parse(shop(), "*,2,\n").rows == Array{{kUnset, 1, kUnset}});
  CHECK(parse(shop(), "Gift,Pay\ntrue,*\n").rows == Array{{kUnset, kUnset, 1}});
  CHECK(parse(shop(), "Items\n10\n").rows == Array{{kUnset, 2, kUnset}});
}

TEST_CASE("a star or an empty cell is a value where the model says so") {
  const Model model{
      .parameters = {{.name = "a", .values = {"x", "*"}}, {.name = "b", .values = {"x", ""}}}};
  CHECK(parse(model, "a,b\n*,\n,*\n").rows == Array{{1, 1}, {kUnset, kUnset}});
}

TEST_CASE("an exact spelling wins, and an ambiguous one is refused") {
  const Model model{.parameters = {{.name = "a", .values = {"on", "ON"}}}};
  CHECK(parse(model, "a\nON\non\n").rows == Array{{1}, {0}});
  CHECK_THROWS_WITH(parse(model, "a\nOn\n"), StartsWith("a:2:1: expected a value of \"a\""));
}

TEST_CASE("repeated names are matched in order") {
  const Model model = parse_dimacs({.bytes = "c 1 x\nc 2 y\nc 3 x\np cnf 3 0\n"});
  CHECK(parse(model, "y,x,x\nfalse,true,false\n").rows == Array{{1, 0, 0}});
}

TEST_CASE("another tool's names for unnamed columns are taken by position") {
  const Model model = model_of_sizes({2, 3, 4});
  const std::string header = GENERATE("A,B,C\n", "P0,P1,P2\n", "");
  CHECK(parse(model, header + "1,2,3\n").rows == Array{{1, 2, 3}});
  CHECK_THROWS_WITH(parse(model, "p2,p1,p33\n1,1,1\n"), StartsWith("a:1:7: expected a parameter"));
  CHECK_THROWS_WITH(parse(shop(), "A,B,C\ncard,1,true\n"), StartsWith("a:1:1: expected a value,"));
}

TEST_CASE("extra columns beside all the parameters are ignored with a warning") {
  const ParsedArray parsed =
      parse(shop(), ",Pay,Items,Gift,Notes\n7,card,2,true,\"a\nb\"\n8,*,1,*,\n");
  CHECK(parsed.rows == Array{{0, 1, 1}, {kUnset, 0, kUnset}});
  CHECK(parsed.lines == std::vector{2, 4});
  REQUIRE(parsed.warnings.size() == 2);
  CHECK_THAT(parsed.warnings[1], ContainsSubstring("column 5, \"Notes\""));
}

TEST_CASE("a file with no rows is an empty array") {
  CHECK(parse(shop(), "").rows.empty());
  CHECK(parse(shop(), "# nothing\nPay,Items,Gift\n").rows.empty());
}

TEST_CASE("a malformed array is refused at its place") {
  const auto rows = [](const std::string& text) {
    return parse(shop(), "Pay,Items,Gift\n" + text);
  };
  CHECK_THROWS_WITH(rows("card,1,true\n\ncard,3,true\n"),
                    R"(a:4:6: expected a value of "Items" ("1", "2", "10"), found "3")");
  CHECK_THROWS_WITH(rows("#N/A,1,true\n"), StartsWith("a:2:1: expected a value"));
  CHECK_THROWS_WITH(rows("card,1\n"), "a:2:6: expected 3 cells in this row, found 2");
  CHECK_THROWS_WITH(rows("card,1,true,x\n"), "a:2:13: expected 3 cells in this row, found 4");
  CHECK_THROWS_WITH(rows("\"card,1,true\n"), StartsWith("a:2:1: expected a value of \"Pay\""));
  CHECK_THROWS_WITH(parse(shop(), "Pay,Itmes,Gift\ncard,1,true\n"),
                    R"(a:1:5: expected a parameter's name such as "Items", found "Itmes")");
  CHECK_THROWS_WITH(parse(shop(), "Pay,Items,Gift,Pay\n"),
                    "a:1:16: the header names \"Pay\" twice");
  CHECK_THROWS_WITH(parse(shop(), "card,1,maybe\n"), StartsWith("a:1:8: expected a value"));
}

TEST_CASE("any names and values survive writing and reading") {
  const auto seed = GENERATE(1U, 2U, 3U, 4U);
  std::mt19937 random(seed);
  const auto distinct_texts = [&](std::size_t count) {
    const std::vector<std::string> pieces = {"a", "A",  "1",  ",", "\t", ";",     "|",
                                             " ", "\"", "\n", "#", "*",  "\u00E9"};
    std::set<std::string> texts;
    while (texts.size() < count) {
      std::string text;
      for (auto length = random() % 4; length > 0; --length)
        text += pieces[random() % pieces.size()];
      texts.insert(text);
    }
    return std::vector(texts.begin(), texts.end());
  };
  for (int trial = 0; trial < 500; ++trial) {
    Model model;
    for (const std::string& name : distinct_texts(1 + (random() % 4))) {
      model.parameters.push_back({.name = name, .values = distinct_texts(3)});
    }
    Array rows;
    std::vector<Value> row(model.parameters.size());
    for (int count = 0; count < 4; ++count) {
      for (Value& value : row) value = static_cast<Value>(random() % 3);
      rows.push_back(row);
    }
    const std::string text =
        written(model, rows, trial % 2 ? ArrayFormat::kCsv : ArrayFormat::kTsv);
    CAPTURE(seed, trial, text);
    REQUIRE(parse(model, text).rows == rows);
  }
}

}  // namespace
}  // namespace tway
