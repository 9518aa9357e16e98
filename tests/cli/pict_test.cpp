#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>
#include <filesystem>

#include "tests/cli/program.hpp"

namespace tway::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

std::string hard_case(const std::string& name) { return TWAY_SOURCE_DIR "/tests/cases/" + name; }

auto count_lines(const std::string& text) { return std::ranges::count(text, '\n'); }

TEST_CASE_METHOD(Program, "pict has PICT's exit statuses") {
  write("good", "A: 1, 2\nB: x, y\n");
  write("twice", "A: 1\na: 2\n");
  write("syntax", "A: 1\n[A] = ;\n");
  write("unknown", "A: 1\n[B] = 1;\n");
  write("none", "A: 1\n[A] = 2;\n");
  write("negative", "A: 1, ~2\n[A] = 2;\n");
  const auto [words, status] = GENERATE(table<Words, int>({
      {{"pict", "good", "-O:1.5", "/d:,", "/r:ala", "/v"}, 0},
      {{"pict", "twice", "/c"}, 0},
      {{"pict"}, 3},
      {{"pict", "good", "-o", "2"}, 3},
      {{"pict", "good", "/c", "-C"}, 3},
      {{"pict", "good", "/n:space"}, 3},
      {{"pict", "absent"}, 4},
      {{"pict", "twice"}, 4},
      {{"pict", "good", "/o:3"}, 4},
      {{"pict", "syntax"}, 5},
      {{"pict", "unknown"}, 5},
      {{"pict", "none"}, 5},
      {{"pict", "negative"}, 5},
      {{"pict", "good", "/e:absent"}, 6},
  }));
  CAPTURE(words);
  CHECK(tway(words).status == status);
}

TEST_CASE_METHOD(Program, "pict prints rows, JSON and statistics as PICT does") {
  write("m", "A: ~bad, \"x\"\nB: 1 | one\n$R: ok, no\nIF IsNegative() THEN [$R] = \"no\";");
  const Finished text = tway({"pict", "m"});
  CHECK(text.out == "A\tB\t$R\n\"x\"\t1\t?\n~bad\tone\tno\n");
  CHECK(text.err.empty());
  CHECK(tway({"verify", "m", "-"}, {.input = text.out}).status == 0);
  CHECK_THAT(
      tway({"pict", "m", "/f:json"}).out,
      StartsWith(
          "[\n  [\n    {\n      \"key\": \"A\",\n      \"value\": \"\\\"x\\\"\"\n    },\n") &&
          ContainsSubstring("\"bad\""));
  const Finished statistics = tway({"pict", "m", "/s", "/r:65543"});
  CHECK_THAT(statistics.out,
             StartsWith("Combinations:   1\nGenerated tests:2\nGeneration time:0:"));
  CHECK(statistics.err == "Used seed: 7\n");
  CHECK(count_lines(tway({"pict", hard_case("strength-too-high.pict"), "/o:max"}).out) == 1 + 18);
}

TEST_CASE_METHOD(Program, "the program acts as PICT under that name") {
  write("m", "A: x\n");
  std::filesystem::create_symlink(TWAY_PROGRAM, path("pict"));
  const std::string command = "cd '" + folder().string() + "' && ./pict m /o:1 >rows";
  CHECK(std::system(command.c_str()) == 0);  // NOLINT(bugprone-command-processor)
  CHECK(read("rows") == "A\nx\n");
}

TEST_CASE_METHOD(Program, "seeds come first, and only what does not fit is lost") {
  const Finished run =
      tway({"pict", hard_case("existing-rows.pict"), "/e:" + hard_case("existing-rows.tsv")});
  CHECK(run.status == 0);
  CHECK_THAT(run.out, Catch::Matchers::Matches("Board\tKernel\tDisk\tNet\nbeta\tlts\tsd\twired\n"
                                               "gamma\tnext\tnvme\twireless\nalpha\tstable\t.*\n"
                                               "beta\t\\w+\temmc\twireless\n(.*\n)+"));
  CHECK_THAT(run.err, ContainsSubstring("Rack") && ContainsSubstring("ancient") &&
                          ContainsSubstring("existing-rows.tsv:5: this row is dropped"));
}

TEST_CASE_METHOD(Program, "an included row that breaks a constraint is an error that names it") {
  write("m.pict", "A: 0, 1\nB: 0, 1\nC: 0, 1\n[A] <= [B];\n");
  write("rows.jsonl", "{\"A\": 0}\n{\"A\": 1, \"B\": 0}\n");
  const Finished run = tway({"m.pict", "--include", "rows.jsonl"});
  CHECK(run.status == 2);
  CHECK_THAT(run.err, ContainsSubstring("rows.jsonl:2") && ContainsSubstring("m.pict:4:1"));
}

TEST_CASE_METHOD(Program, "other encodings need naming, except under pict") {
  write("m", "A: caf\xE9\n");
  CHECK_THAT(tway({"m"}).err, ContainsSubstring("m:1:7") && ContainsSubstring("--encoding"));
  CHECK(tway({"m", "--encoding", "latin1"}).out == "A\ncafé\n");
  CHECK(tway({"m", "--encoding", "nonesuch"}).status == 2);
  const Finished run = tway({"pict", "m"});
  CHECK(run.out == "A\ncafé\n");
  CHECK_THAT(run.err, ContainsSubstring("Windows-1252"));
}

TEST_CASE_METHOD(Program, "every format of array verifies, with odd values and free cells") {
  const std::string format = GENERATE("csv", "tsv", "excel", "json", "jsonl", "markdown", "acts",
                                      "casa", "pict", "pict-json");
  const std::string model = hard_case(GENERATE("odd-values.pict", "negative-values.pict"));
  CAPTURE(format, model);
  const Finished run = tway({model, "--format", format, "--dont-care", "--effort", "0"});
  CHECK(tway({"verify", model, "-"}, {.input = run.out}).status == 0);
}

TEST_CASE_METHOD(Program, "the other commands take PICT's options, and base choice") {
  write("m", "A: 1,5; 2,5; 2,5\nB: x; y; z\n");
  const Finished run = tway({"m", "--pict", "/d:; /o:1", "--effort", "0"});
  CHECK(count_lines(run.out) == 1 + 3);
  CHECK(tway({"verify", "m", "-", "--pict", "/d:; /o:1"}, {.input = run.out}).status == 0);
  CHECK(count_lines(tway({"3^4", "--base-choice", "--effort", "0"}).out) == 1 + 9);
}

}  // namespace
}  // namespace tway::test
