// tway batch and tway compare, alone and under MPI.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <regex>
#include <thread>

#include "tests/cli/program.hpp"

namespace tway::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

class Batch : public Program {
 public:
  /// All that a batch has made, less the times and the memory.
  std::map<std::string, std::string> results(const std::string& folder) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::directory_iterator(path(folder))) {
      const std::string name = entry.path().filename();
      files[name] = entry.is_directory() ? "" : read(fs::path(folder) / name);
    }
    files["summary.csv"] =
        std::regex_replace(files["summary.csv"], std::regex(R"(\d+\.\d{4},\d+\.\d,)"), "");
    return files;
  }

  Finished on_two_ranks(const Words& words) {
// MPICH reads past a buffer of its own as it starts, which the sanitizer does not allow.
#if defined(TWAY_MPIEXEC) && !defined(__SANITIZE_ADDRESS__)
    return tway(words, {.launcher = {TWAY_MPIEXEC, "-n", "2"}});
#else
    SKIP("no MPI in this build: " << words.front());
    return {};
#endif
  }

  void wait_for(const std::string& file) const {
    for (int naps = 0; naps < 30'000 && !fs::exists(path(file)); ++naps)
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    REQUIRE(fs::exists(path(file)));
  }
};

constexpr const char* kOwnHandler = TWAY_EXAMPLES "/libown_handler.so";
constexpr const char* kOwnAlgorithm = TWAY_EXAMPLES "/libown_algorithm.so";
constexpr const char* kSweep = R"({"defaults": {"effort": 1}, "jobs": [
  {"model": ["small.model", "3^5 2^3"], "strength": [2, 3], "seed": "1..2"},
  {"model": "4^5", "algorithm": "ipo", "effort": null, "format": "json", "name": "mine"}]})";

TEST_CASE_METHOD(Batch, "a batch writes what generate would, and a summary") {
  write_small_model();
  write("jobs.json", kSweep);
  const Finished run = tway({"batch", "jobs.json", "-o", "out"});
  CHECK(run.status == 0);
  CHECK_THAT(run.err, ContainsSubstring("9 of 9 jobs done"));
  CHECK(read("out/3^5_2^3-t3-effort1-seed2.csv") ==
        tway({"3^5 2^3", "-t", "3", "--seed", "2", "--effort", "1"}).out);
  CHECK(read("out/mine.json") == tway({"4^5", "--algorithm", "ipo", "--format", "json"}).out);
  CHECK_THAT(read("out/summary.csv"),
             ContainsSubstring("\nsmall-t2-effort1-seed1,done,small.model,2,1,,,"
                               "small-t2-effort1-seed1.csv,6,"));

  write("jobs.csv",
        "\uFEFFTonight\r\nModel; Strength ;Seeds;effort;algorithm;format;name;Remarks\r\n\r\n"
        "s*.model | 3^5 2^3;2.0|3E+00;1..2;1;;;;a | b\r\n4^5;;;;ipo;json;mine\r\n");
  CHECK(tway({"batch", "jobs.csv", "-o", "same"}).status == 0);
  CHECK(results("same") == results("out"));
}

TEST_CASE_METHOD(Batch, "a rerun does only what has changed, failed or been damaged") {
  write_small_model();
  write("jobs.csv", "model,seed\nsmall.model,1..2\n2^4,1..2\n=missing.pict\n");
  const Words words = {"batch", "jobs.csv", "-o", "out"};
  const Finished first = tway(words);
  CHECK(first.status == 1);
  CHECK_THAT(first.err, ContainsSubstring("4 of 5 jobs done, 1 failed"));
  CHECK_THAT(read("out/summary.csv"), ContainsSubstring(",failed,'=missing.pict,"));
  CHECK_THAT(tway(words).err, ContainsSubstring("skipping 4 finished jobs"));

  write("=missing.pict", "a: 1, 2\nb: 1, 2\n");
  write("small.constraints", "0\n");
  const std::string whole = read("out/2^4-seed1.csv");
  write("out/2^4-seed1.csv", "cut short");
  const Finished last = tway(words);
  CHECK(last.status == 0);
  CHECK_THAT(last.err, ContainsSubstring("skipping 1 finished job"));
  CHECK(read("out/2^4-seed1.csv") == whole);
}

TEST_CASE_METHOD(Batch, "a folder of version 1 is still taken up") {
  fs::copy(TWAY_SOURCE_DIR "/tests/cli/batch-version-1", path("out"), fs::copy_options::recursive);
  write("jobs.csv", "model,seed\n2^3,7\n");
  CHECK_THAT(tway({"batch", "jobs.csv", "-o", "out"}).err,
             ContainsSubstring("skipping 1 finished"));
  CHECK_THAT(read("out/summary.csv"),
             ContainsSubstring("2^3-seed7,done,2^3,2,7,,,2^3-seed7.csv,4,4,"));
}

TEST_CASE_METHOD(Batch, "a wrong list of jobs is refused before any runs") {
  const auto refusal = [&](const std::string& list) {
    write("jobs", list);
    const Finished run = tway({"batch", "jobs", "-o", "out"});
    CHECK(run.status >= 2);
    CHECK_FALSE(fs::exists(path("out")));
    return run.err;
  };
  CHECK_THAT(refusal("model,sed\n2^3,1\n"), ContainsSubstring("jobs:1:7: \"sed\" is not a job's"));
  CHECK_THAT(refusal("model,t\n2^3,2\n2^3,x\n"),
             ContainsSubstring("jobs:3:1: --strength: expected"));
  CHECK_THAT(refusal("model,t\n2^3,2,3\n"), ContainsSubstring("values with |"));
  CHECK_THAT(refusal(R"([{"seed": 1}])"), ContainsSubstring("needs a model"));
  CHECK_THAT(refusal(R"([{"model": "2^3", "seed": []}])"), ContainsSubstring("list is empty"));
  CHECK_THAT(refusal(R"({"model": "2^3", "algorithm": "ipo", "handler": "tolerate"})"),
             ContainsSubstring("no fitness function"));
  CHECK_THAT(refusal(R"({"model": "2^3", "seed": "1..100000", "work": "1..100000"})"),
             ContainsSubstring("200,000 jobs"));
}

TEST_CASE_METHOD(Batch, "a batch overwrites no file that is not its own") {
  write("jobs.csv", "model,name\n2^3,jobs\n");
  CHECK_THAT(tway({"batch", "jobs.csv", "-o", "."}).err, ContainsSubstring("would overwrite"));
  write("jobs.csv", "model,name\n2^3,../up\n2^4,../up\n2^5,summary\n");
  CHECK(tway({"batch", "jobs.csv", "-o", "out"}).status == 0);
  CHECK(results("out").size() == 5);
  CHECK(fs::exists(path("out/_.._up-2.csv")));
}

TEST_CASE_METHOD(Batch, "after kill -9 a rerun completes the batch, and loses nothing") {
  write("jobs.csv", "model,seed,effort\n3^9,1..40,3\n");
  CHECK(tway({"batch", "jobs.csv", "-o", "whole"}).status == 0);
  Process killed(*this, {"batch", "jobs.csv", "-o", "out", "--threads", "2"});
  wait_for("out/records/3^9-effort3-seed3.json");
  killed.send(SIGKILL);
  killed.wait();
  for (const auto& [name, content] : results("out")) {
    if (name.starts_with("3^9")) CHECK(content == read("whole/" + name));
  }
  const auto written = fs::last_write_time(path("out/3^9-effort3-seed3.csv"));
  write("out/.tway-1-0.tmp", "half");
  CHECK_THAT(tway({"batch", "jobs.csv", "-o", "out"}).err, ContainsSubstring("skipping"));
  CHECK(fs::last_write_time(path("out/3^9-effort3-seed3.csv")) == written);
  CHECK(results("out") == results("whole"));
}

TEST_CASE_METHOD(Batch,
                 "an interrupted job is not finished, and a folder has one batch at a time") {
  write("jobs.csv", "model,time,name,checkpoint-every\n3^30,600,long,0.01\n");
  Process running(*this, {"batch", "jobs.csv", "-o", "out"});
  wait_for("out/records/lock");
  while (std::distance(fs::directory_iterator(path("out/records")), {}) < 2)
    std::this_thread::yield();
  CHECK_THAT(tway({"batch", "jobs.csv", "-o", "out"}).err, ContainsSubstring("another batch"));
  running.send(SIGTERM);
  CHECK(running.wait().status == 3);
  CHECK_THAT(read("out/summary.csv"), ContainsSubstring("long,waiting"));
  CHECK_FALSE(fs::exists(path("out/long.csv")));
}

TEST_CASE_METHOD(Batch, "two MPI ranks give the same files as one process") {
  write_small_model();
  write("jobs.json", kSweep);
  CHECK(tway({"batch", "jobs.json", "-o", "one"}).status == 0);
  const Finished run = on_two_ranks({"batch", "jobs.json", "-o", "two"});
  CHECK(run.status == 0);
  CHECK_THAT(run.err, ContainsSubstring("[9/9]"));
  CHECK(results("two") == results("one"));
  CHECK(on_two_ranks({"batch", "absent.json", "-o", "two"}).status == 2);
}

TEST_CASE_METHOD(Batch, "all ranks can search for one array") {
  const Words job = {"3^7 2^9", "-t", "3", "--effort", "0"};
  const auto with = [&](Words more) {
    more.insert(more.begin(), job.begin(), job.end());
    return more;
  };
  const auto rows = [](const Finished& run) { return std::ranges::count(run.out, '\n'); };
  // The second rank has the better seed, so the array must have crossed over.
  int seed = 1;
  const auto alone = [&](int of) { return tway(with({"--seed", std::to_string(of)})); };
  while (rows(alone(seed + 1)) >= rows(alone(seed))) ++seed;
  const Finished shared = on_two_ranks(with({"--all-ranks", "--seed", std::to_string(seed)}));
  CHECK(rows(shared) == rows(alone(seed + 1)));
  const Finished longer = on_two_ranks(with({"--all-ranks", "--effort", "4"}));
  CHECK(rows(longer) < rows(alone(seed + 1)));
  CHECK(tway({"verify", job[0], "-", "-t", "3"}, {.input = longer.out}).status == 0);
}

TEST_CASE_METHOD(Batch, "compare runs every pairing, and a user's own") {
  write("<script>", "a: 1, 2\nb: 1, 2\nc: 1, 2\nIF [a] = 1 THEN [b] = 1;\n");
  const Finished run = tway({"compare", "<script>", "2^3", "--runs", "2", "--faults", "50", "-o",
                             "runs.json", "-o", "runs.csv", "-o", "report.html", "--algorithms",
                             "aetg,dda,ipo,pso:rounds=3,sa:moves=500,ts:moves=100,sampling",
                             "--plugin", kOwnHandler, "--plugin", kOwnAlgorithm});
  CHECK(run.status == 0);
  CHECK_THAT(run.out, ContainsSubstring("\nsampling direct "));
  const auto runs = nlohmann::json::parse(read("runs.json"));
  CHECK(runs.size() == 2 * 2 * (1 + 21 + 6 + 4));
  for (const auto& one : runs) {
    CHECK(one["verified"] == true);
    CHECK(one["detected_2"] == 1.0);
    CHECK(one["detected_4"].is_null());
    CHECK(one["peak_mb"] > 1);
  }
  CHECK(runs.back()["algorithm"] == "sampling");
  CHECK_THAT(read("runs.csv"), ContainsSubstring("\n2^3,2,tway,,1,4,"));
  CHECK_THAT(read("report.html"),
             ContainsSubstring("&#60;script&#62;") && !ContainsSubstring("<script"));
}

TEST_CASE_METHOD(Batch, "compare reports a pairing whose array is wrong") {
  // No row holds b=0 with c=0, which only follows from the constraints.
  write("m.pict",
        "a: 0, 1\nb: 0, 1\nc: 0, 1\nIF [a] = 0 THEN [b] = 1;\nIF [a] = 1 THEN [c] = 1;\n");
  const Finished run = tway({"compare", "m.pict", "--algorithms", "ipo", "--handlers", "direct",
                             "--runs", "1", "--plugin", kOwnHandler});
  CHECK(run.status == 1);
  CHECK_THAT(run.out, ContainsSubstring("ipo direct  0 of 1"));
}

}  // namespace
}  // namespace tway::test
