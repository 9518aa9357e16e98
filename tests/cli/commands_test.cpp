// What each command prints and returns.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"

namespace tway::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

std::ptrdiff_t rows_in(const std::string& table) { return std::ranges::count(table, '\n') - 1; }

TEST_CASE_METHOD(Program, "generate writes rows to stdout and one line to stderr") {
  const Finished run = tway({"generate", "2^3"});
  CHECK(run.status == 0);
  CHECK_THAT(run.out, StartsWith("p1,p2,p3\n"));
  CHECK(rows_in(run.out) == 4);
  CHECK_THAT(run.err, StartsWith("tway: 4 rows (lower bound 4, proven minimal) in "));
  CHECK(std::ranges::count(run.err, '\n') == 1);
  CHECK(tway({"verify", "2^3", "-"}, {.input = run.out}).status == 0);
}

TEST_CASE_METHOD(Program, "generate is the default command") {
  const std::string rows = tway({"generate", "3^5", "--effort", "0"}).out;
  CHECK(rows_in(rows) >= 9);
  CHECK(tway({"3^5", "--effort", "0"}).out == rows);
  CHECK(tway({"--effort=0", "3^5"}).out == rows);
  CHECK(tway({"-", "--effort", "0"}, {.input = "2 5 3 3 3 3 3"}).out == rows);
}

TEST_CASE_METHOD(Program, "the strength is the model's unless one is given") {
  write("three.model", "3 3 2 2 2");
  CHECK(rows_in(tway({"three.model"}).out) == 8);
  CHECK(rows_in(tway({"three.model", "-t", "1"}).out) == 2);
}

TEST_CASE_METHOD(Program, "the format follows --format, then the extension") {
  REQUIRE(tway({"2^2", "-o", "a.tsv"}).status == 0);
  REQUIRE(tway({"2^2", "-o", "b.tsv", "--format", "csv"}).status == 0);
  CHECK_THAT(read("a.tsv"), StartsWith("p1\tp2\n"));
  CHECK_THAT(read("b.tsv"), StartsWith("p1,p2\n"));
}

TEST_CASE_METHOD(Program, "the seed changes the rows and the threads do not") {
  const auto rows = [&](const char* seed, const char* threads) {
    return tway({"3^12", "-t", "3", "--effort", "1", "--seed", seed, "--threads", threads}).out;
  };
  CHECK(rows("7", "1") == rows("7", "2"));
  CHECK(rows("7", "1") != rows("8", "1"));
}

TEST_CASE_METHOD(Program, "the option --work repeats a timed run") {
  const Finished timed = tway({"4^3 3^9", "-t", "3", "--time", "1", "--stats", "s.json"});
  REQUIRE(timed.status == 0);
  const auto stats = nlohmann::json::parse(read("s.json"));
  for (const char* key :
       {"rows", "lower_bound", "first_rows", "first_seconds", "seconds", "moves", "work"}) {
    CHECK(stats.at(key).is_number());
  }
  CHECK(stats.at("device").is_string());
  CHECK(stats.at("rows") == rows_in(timed.out));
  CHECK(tway({"4^3 3^9", "-t", "3", "--work", stats.at("work").dump()}).out == timed.out);
}

TEST_CASE_METHOD(Program, "the option --target-rows ends a timed run") {
  const Finished run = tway({"3^13", "--time", "100000", "--target-rows", "18"});
  CHECK(run.status == 0);
  CHECK(rows_in(run.out) <= 18);
}

TEST_CASE_METHOD(Program, "the option --max-rows reports what the rows cover") {
  const Finished run = tway({"3^4", "--max-rows", "3", "-o", "a.csv", "--stats", "s.json"});
  CHECK(run.status == 0);
  CHECK_THAT(run.err, ContainsSubstring("3 rows (33.33% covered"));
  CHECK(nlohmann::json::parse(read("s.json")).at("complete") == false);
  const Finished check = tway({"verify", "3^4", "a.csv"});
  CHECK(check.status == 1);
  CHECK_THAT(check.out, ContainsSubstring("covered: 33.33% of 54 valid tuples"));

  CHECK_THAT(tway({"3^4", "--max-rows", "50", "--effort", "1"}).err, !ContainsSubstring("%"));
}

TEST_CASE_METHOD(Program, "included rows come first") {
  write_small_model();
  write("keep.csv", "p3,p2\n1,1\n0,2\n");
  const Finished run = tway({"small.model", "--include", "keep.csv"});
  CHECK_THAT(run.out,
             StartsWith("p1,p2,p3\n1,1,1\n0,2,0\n") || StartsWith("p1,p2,p3\n1,1,1\n1,2,0\n"));

  write("other.csv", "0,0,0\n");
  const Finished check = tway({"verify", "small.model", "other.csv", "--include", "keep.csv"});
  CHECK_THAT(check.out, ContainsSubstring("included rows absent: 2"));
}

TEST_CASE_METHOD(Program, "an included row that breaks a constraint is an error") {
  write_small_model();
  write("keep.csv", "p1,p2,p3\n1,1,1\n0,1,0\n");
  const Finished run = tway({"small.model", "--include", "keep.csv"});
  CHECK(run.status == 2);
  CHECK_THAT(run.err, StartsWith("tway: keep.csv:3: ") && ContainsSubstring("small.constraints:2"));
}

TEST_CASE_METHOD(Program, "verify names invalid rows and missing tuples") {
  write_small_model();
  write("a.csv", "p1,p2,p3\n0,0,0\n1,0,1\n0,1,0\n1,1,1\n0,2,1\n1,2,0\n");
  const Finished run = tway({"verify", "small.model", "a.csv"});
  CHECK(run.status == 1);
  CHECK(run.out ==
        "strength: 2\nrows: 6\n"
        "invalid rows: 1\n  a.csv:4: breaks the constraint at small.constraints:2:1\n"
        "missing tuples: 1\n  p2=1, p3=0\n"
        "covered: 93.33% of 15 valid tuples\nverdict: failed\n");
}

TEST_CASE_METHOD(Program, "verify points out a missing column") {
  const Finished run = tway({"verify", "2^3", "-"}, {.input = "p1,p3\n0,1\n"});
  CHECK(run.status == 1);
  CHECK(run.err == "tway: warning: <stdin>: no row has a value for 'p2'\n");
}

TEST_CASE_METHOD(Program, "shrink repairs an array in place and warns of invalid rows") {
  write_small_model();
  write("a.csv", "p1,p2,p3\n0,0,0\n0,0,0\n0,1,0\n0,1,*\n1,*,1\n");
  const Finished run = tway({"shrink", "small.model", "a.csv", "-o", "a.csv"});
  CHECK(run.status == 0);
  CHECK_THAT(run.err, ContainsSubstring("warning: a.csv:4: this row is left out") &&
                          ContainsSubstring("warning: a.csv:5: "));
  CHECK(rows_in(read("a.csv")) == 6);
  CHECK(tway({"verify", "small.model", "a.csv"}).status == 0);
}

TEST_CASE_METHOD(Program, "info describes the job") {
  write("f.cnf", "c 1 Base\nc 2 Dark\nc 3 Light\np cnf 3 2\n1 0\n-2 -3 0\n");
  const Finished run = tway({"info", "f.cnf"});
  CHECK(run.status == 0);
  CHECK_THAT(run.out,
             StartsWith("parameters: 3\nsizes: 2^3\nconstraints: 2\n") &&
                 ContainsSubstring(
                     "dead values: 1\n  Base=false, because of the constraint at f.cnf:5:1\n") &&
                 ContainsSubstring("redundant constraints: 0\n") &&
                 ContainsSubstring("  Dark=true, Light=true\n"));
  CHECK_THAT(tway({"info", "10^5", "-t", "3"}).out,
             ContainsSubstring("\ntuples: 10,000\nlower bound: 1,000 rows\n"));
}

TEST_CASE_METHOD(Program, "convert writes the format that is named, and nothing if it cannot") {
  write_small_model();
  CHECK(tway({"convert", "small.model", "-o", "m.ctw"}).status == 0);
  CHECK(tway({"convert", "m.ctw", "-o", "back.model"}).status == 0);
  CHECK(read("back.constraints") == read("small.constraints"));
  CHECK_THAT(tway({"convert", "m.ctw", "--format", "acts"}).out, StartsWith("[System]"));
  CHECK_THAT(tway({"convert", "m.ctw", "-o", "m.txt"}).err, ContainsSubstring("add --format"));
  CHECK(tway({"convert", "m.ctw", "-o", "m.cnf"}).status == 2);
  CHECK_FALSE(std::filesystem::exists(path("m.cnf")));
  CHECK(tway({"convert", "m.ctw", "-o", "m.ctw"}).status == 2);
}

TEST_CASE_METHOD(Program, "a strength before the model is the CT Competition's call") {
  write_small_model();
  CHECK(rows_in(tway({"3", "small.model"}).out) == 10);
}

TEST_CASE_METHOD(Program, "values that no row can hold get a warning") {
  CHECK_THAT(tway({TWAY_SOURCE_DIR "/tests/cases/small-constraint-group.txt"}).err,
             ContainsSubstring("no row holds Low=30 or 1 other value; 'tway info' says why"));
}

TEST_CASE_METHOD(Program, "bad input and usage exit with 2 and say why") {
  write("none.cnf", "p cnf 2 2\n1 0\n-1 0\n");
  write("cut.model", "2\n3\n2 2\n");
  struct Misuse {
    Words words;
    std::string message;
  };
  const auto [words, message] = GENERATE(values<Misuse>({
      {{}, "expected a command or a model"},
      {{"generate"}, "MODEL is required"},
      {{"verify", "2^3"}, "ARRAY is required"},
      {{"verfy", "a.model", "a.csv"}, "'verfy' is not a command"},
      {{"3^4", "2^5"}, "put a level spec in quotes"},
      {{"2^3", "--fast"}, "unknown option --fast"},
      {{"info", "2^3", "--seed", "1"}, "unknown option --seed"},
      {{"2^3", "-t", "0"}, "--strength: expected a whole number, 1 or more, found '0'"},
      {{"2^3", "-t", "4"}, "strength 4 does not fit"},
      {{"2^3", "--seed"}, "--seed needs a value"},
      {{"2^3", "--effort", "10"}, "from 0 to 9"},
      {{"2^3", "--seed", "-1"}, "--seed: expected"},
      {{"2^3", "--time", "nan"}, "--time: expected"},
      {{"2^3", "--time", "5m"}, "--time: expected"},
      {{"2^3", "--memory", "2X"}, "a size such as 512M"},
      {{"2^3", "--device", "tpu"}, "one of auto, cpu, cuda"},
      {{"2^3", "--format", "xls"}, "one of csv, tsv"},
      {{"verify", "-", "-"}, "only one input can be standard input"},
      {{"absent.model"}, "cannot read 'absent.model'"},
      {{"cut.model"}, "cut.model:3:4: expected the size of column 3"},
      {{"none.cnf"}, "none.cnf:"},
  }));
  CAPTURE(words);
  const Finished run = tway(words);
  CHECK(run.status == 2);
  CHECK(run.out.empty());
  CHECK_THAT(run.err, StartsWith("tway: ") && ContainsSubstring(message));
}

TEST_CASE_METHOD(Program, "a job that cannot be done exits with 3 and writes nothing") {
  const Words words =
      GENERATE(Words{"2^1000000"}, Words{"100^40", "-t", "8"},
               Words{"20^10", "-t", "4", "--memory", "64K"}, Words{"2^3", "--device", "cuda"});
  CAPTURE(words);
  const Finished run = tway(words, {.prepare = [] { ::setenv("CUDA_VISIBLE_DEVICES", "", 1); }});
  CHECK(run.status == 3);
  CHECK(run.out.empty());
  CHECK_THAT(run.err, StartsWith("tway: "));
}

TEST_CASE_METHOD(Program, "memory sizes take units") {
  const char* size = GENERATE("512M", "1.5g", "2GiB", "300MB", "1000000000");
  CHECK(tway({"2^3", "--memory", size}).status == 0);
}

TEST_CASE_METHOD(Program, "the option --version and --help answer on stdout") {
  CHECK_THAT(tway({"--version"}).out, StartsWith("tway 0."));
  const Finished help = tway({"--help"});
  CHECK(help.status == 0);
  CHECK_THAT(help.out, ContainsSubstring("shrink"));
}

TEST_CASE_METHOD(Program, "the coverage report lists each fault, and names stay text in it") {
  write("m.pict", "<b>: <i>, x\nc: 1, 2\nd: 1, 2\nIF [c] = 1 THEN [d] = 1;\n");
  write("rows.csv", "<b>,c,d\nx,1,2\nx,2,2\n<i>,1,1\n");
  CHECK(tway({"verify", "m.pict", "rows.csv", "--report", "r.html"}).status == 1);
  const std::string page = read("r.html");
  CHECK_THAT(page, ContainsSubstring("Invalid rows: 1") && ContainsSubstring("m.pict:4") &&
                       ContainsSubstring("Missing tuples: 5") &&
                       ContainsSubstring("&#60;b&#62;=&#60;i&#62;, c=2") &&
                       ContainsSubstring("c and d: 1 pair of 3 missing") &&
                       ContainsSubstring("t = 3: 33.33%") && !ContainsSubstring("<i>"));
  CHECK_THAT(tway({"verify", "m.pict", "rows.csv", "--report", "rows.csv"}).err,
             ContainsSubstring("would overwrite"));
}

TEST_CASE_METHOD(Program, "an array may spell accents and decimals another way") {
  write("m.pict", "a: \u00e9, e\nb: 1.5, 100\n");
  write("rows.csv", "a,b\ne\u0301,1.5E+00\ne,1E+02\n");
  CHECK(tway({"verify", "m.pict", "rows.csv", "-t", "1"}).status == 0);
}

TEST_CASE_METHOD(Program, "locate ranks suspects, and proposes rows") {
  write("m.pict", "a: 1, 2\nb: 1, 2\nc: 1, 2\n");
  write("results.csv", "Outcome,a,b,c\nPASS,1,1,1\nok,1,2,2\npassed,2,1,2\nFailed,2,2,1\n,2,2,2\n");
  const Finished run = tway({"locate", "m.pict", "results.csv", "-o", "next.csv"});
  CHECK(run.status == 0);
  CHECK_THAT(run.out, ContainsSubstring("3 passed, 1 failed, 1 not run") &&
                          ContainsSubstring("2 values: 3\n  * a=2, b=2  (in 1 failing row)"));
  CHECK(read("next.csv") == "a,b,c\n2,2,2\n2,1,1\n1,2,1\n");
  write("results.csv", "a,b,c,verdict\n1,1,1,pass\n1,1,1,fail\n");
  CHECK_THAT(tway({"locate", "m.pict", "results.csv"}).out, ContainsSubstring("not repeatable: 1"));
  write("results.csv", "a,b,c,green\n1,1,1,pass\n");
  CHECK_THAT(tway({"locate", "m.pict", "results.csv"}).err, ContainsSubstring("--column"));
  CHECK(tway({"locate", "m.pict", "results.csv", "--column", "green"}).status == 0);
}

TEST_CASE_METHOD(Program, "the manual has every option") {
  std::ostringstream manual;
  manual << std::ifstream(TWAY_SOURCE_DIR "/docs/command-line.md").rdbuf();
  std::istringstream help(tway({"reference", "bash"}).out);
  int options = 0;
  for (std::string word; help >> word;) {
    word = word.substr(0, word.find('\''));
    if (!word.starts_with("--")) continue;
    CAPTURE(word);
    CHECK(manual.view().find(word) != std::string::npos);
    ++options;
  }
  CHECK(options > 10);
}

TEST_CASE_METHOD(Program, "every example model gives a complete array") {
  int models = 0;
  for (const auto& entry : std::filesystem::directory_iterator(TWAY_SOURCE_DIR "/models")) {
    if (entry.path().extension() != ".model" && entry.path().extension() != ".cnf") continue;
    const std::string model = entry.path();
    CAPTURE(model);
    CHECK(tway({model, "--effort", "0", "-o", "a.csv"}).status == 0);
    CHECK(tway({"verify", model, "a.csv"}).status == 0);
    ++models;
  }
  CHECK(models > 0);
}

}  // namespace
}  // namespace tway::test
