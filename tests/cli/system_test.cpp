// Files, pipes, terminals and signals.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"

namespace tway::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

// Its lower bound cannot be reached, so a run with this time limit never ends by itself.
Words endless_run(const std::string& output) {
  return {"3^20", "-t", "3", "--time", "100000", "-o", output};
}

std::ptrdiff_t files_in(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), {});
}

TEST_CASE_METHOD(Program, "a file is replaced whole and keeps its permissions") {
  write("a.csv", "old");
  fs::permissions(path("a.csv"), fs::perms(0640));
  std::ifstream reader(path("a.csv"));

  REQUIRE(tway({"2^3", "-o", "a.csv"}).status == 0);
  CHECK_THAT(read("a.csv"), StartsWith("p1,p2,p3\n"));
  CHECK(fs::status(path("a.csv")).permissions() == fs::perms(0640));
  CHECK(files_in(folder()) == 1);
  std::string seen_by_reader;
  reader >> seen_by_reader;
  CHECK(seen_by_reader == "old");
}

TEST_CASE_METHOD(Program, "a symbolic link is written through") {
  fs::create_directory(path("links"));
  fs::create_symlink("../real.csv", path("links/a.csv"));
  if (GENERATE(false, true)) write("real.csv", "old");
  REQUIRE(tway({"2^3", "-o", "links/a.csv"}).status == 0);
  CHECK(fs::is_symlink(path("links/a.csv")));
  CHECK_THAT(read("real.csv"), StartsWith("p1,p2,p3\n"));
}

TEST_CASE_METHOD(Program, "a special file is written to, not replaced") {
  REQUIRE(::mkfifo(path("pipe").c_str(), 0600) == 0);
  Process process(*this, {"2^3", "-o", "pipe"});
  CHECK_THAT(read("pipe"), StartsWith("p1,p2,p3\n"));
  CHECK(process.wait().status == 0);
  CHECK(fs::is_fifo(path("pipe")));
}

TEST_CASE_METHOD(Program, "a name for standard output appends where the shell does") {
  write("log", "before\n");
  const auto append = [] { ::dup2(::open("log", O_WRONLY | O_APPEND), STDOUT_FILENO); };
  REQUIRE(tway({"2^3", "-o", "/proc/self/fd/1"}, {.prepare = append}).status == 0);
  CHECK_THAT(read("log"), StartsWith("before\np1,p2,p3\n"));
}

TEST_CASE_METHOD(Program, "an unwritable path is found before the run") {
  fs::create_directory(path("folder"));
  const std::string output = GENERATE("absent/a.csv", "folder", "absent/");
  const Finished run = tway(endless_run(output));
  CHECK(run.status == 2);
  CHECK_THAT(run.err, StartsWith("tway: cannot write '" + output + "': "));
}

TEST_CASE_METHOD(Program, "no output overwrites the model or the other output") {
  write_small_model();
  fs::create_symlink("small.model", path("link"));
  const std::string before = read("small.model") + read("small.constraints");
  const Words words =
      GENERATE(Words{"small.model", "-o", "./small.model"}, Words{"small.model", "-o", "link"},
               Words{"small.model", "--stats", "small.constraints"},
               Words{"small.model", "-o", "a.csv", "--stats", "./a.csv"});
  const Finished run = tway(words);
  CHECK(run.status == 2);
  CHECK_THAT(run.err, ContainsSubstring("would overwrite"));
  CHECK(read("small.model") + read("small.constraints") == before);
}

TEST_CASE_METHOD(Program, "a failed run or write leaves the old file") {
  write("a.csv", "old");
  CHECK(tway({"100^40", "-t", "8", "-o", "a.csv"}).status == 3);

  const auto limit_files = [] {
    const rlimit limit{.rlim_cur = 1000, .rlim_max = 1000};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  };
  const Finished run = tway({"30^2", "-o", "a.csv"}, {.prepare = limit_files});
  CHECK(run.status == 2);
  CHECK(run.err == "tway: cannot write 'a.csv': File too large\n");
  CHECK(read("a.csv") == "old");
  CHECK(files_in(folder()) == 1);
}

TEST_CASE_METHOD(Program, "a full disk costs no report and no finished job") {
  const auto limit_files = [] {
    const rlimit limit{.rlim_cur = 1000, .rlim_max = 1000};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  };
  write("old.html", "old");
  write("rows.csv", "0,0\n");
  for (const Words& words :
       {Words{"verify", "2^2", "rows.csv", "--report", "old.html"},
        Words{"compare", "2^3", "--algorithms", "tway", "--runs", "1", "-o", "old.html"}}) {
    const Finished run = tway(words, {.prepare = limit_files});
    CHECK(run.status == 2);
    CHECK(run.err.ends_with("cannot write 'old.html': File too large\n"));
    CHECK(read("old.html") == "old");
  }
  write("jobs.csv", "model,name\n2^3,small\n2^4,grows\n");
  CHECK(tway({"batch", "jobs.csv", "-o", "out"}).status == 0);
  const std::string before = read("out/grows.csv");
  write("jobs.csv", "model,name\n2^3,small\n30^2,grows\n");
  const Finished run = tway({"batch", "jobs.csv", "-o", "out"}, {.prepare = limit_files});
  CHECK(run.status == 1);
  CHECK(run.err.find("grows failed: cannot write") != std::string::npos);
  CHECK(read("out/grows.csv") == before);
}

TEST_CASE_METHOD(Program, "under any cap on memory a run gives a right array, or says why not") {
#ifdef __SANITIZE_ADDRESS__
  SKIP("the sanitizer reserves terabytes");
#endif
  std::string large =
      R"({"version": 1, "parameters": [{"name": "a", "values": [0]}], "description": [)";
  for (int item = 0; item < 400'000; ++item) large += "[0],";
  write("large.json", large + "0]}");
  const Words job =
      GENERATE(Words{"large.json", "-t", "1"}, Words{"7^12", "-t", "4", "--effort", "3"},
               Words{"3^60", "-t", "3", "--algorithm", "dda:candidates=1"});
  for (rlim_t megabytes = 24; megabytes <= 200; megabytes += megabytes / 5) {
    const Finished run =
        tway(job, {.prepare = [megabytes] {
               const rlimit limit{.rlim_cur = megabytes << 20, .rlim_max = megabytes << 20};
               ::setrlimit(RLIMIT_AS, &limit);
             }});
    CAPTURE(job[0], megabytes, run.status, run.err);
    if (run.status == 0) {
      CHECK(tway({"verify", job[0], "-", "-t", job[2]}, {.input = run.out}).status == 0);
    } else if (run.err.find("loading shared libraries") == std::string::npos) {
      CHECK(run.status == 3);
      CHECK(run.err.find("memory") != std::string::npos);
    }
  }
}

TEST_CASE_METHOD(Program, "a closed pipe is reported") {
  const auto close_reader = [] {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) return;
    ::dup2(ends[1], STDOUT_FILENO);
    ::close(ends[0]);
  };
  const Words words =
      GENERATE(Words{"generate", "2^3"}, Words{"info", "2^3"}, Words{"convert", "2^3"},
               Words{"compare", "2^3", "--algorithms", "ipo"});
  const Finished run = tway(words, {.prepare = close_reader});
  CHECK(run.status == 2);
  CHECK(run.err.ends_with("tway: cannot write to standard output: Broken pipe\n"));
}

TEST_CASE_METHOD(Program, "an interrupt writes the best array so far") {
  Terminal terminal;
  Process process(*this, endless_run("a.csv"), {.prepare = [&] { terminal.attach(); }});
  REQUIRE_THAT(terminal.read_until("shrinking ["), ContainsSubstring("shrinking ["));
  CHECK(files_in(folder()) == 0);

  process.send(GENERATE(SIGINT, SIGTERM));
  CHECK_THAT(terminal.read_until("\n"), ContainsSubstring("interrupted"));
  CHECK(process.wait().status == 0);
  CHECK(tway({"verify", "3^20", "a.csv", "-t", "3"}).status == 0);
}

TEST_CASE_METHOD(Program,
                 "a killed run resumes from its checkpoint, which no other model may use") {
  Terminal terminal;
  Process process(
      *this,
      {"3^20", "-t", "3", "--time", "1000", "--checkpoint", "state", "--checkpoint-every", "0.01"},
      {.prepare = [&] { terminal.attach(); }});
  REQUIRE_THAT(terminal.read_until("shrinking ["), ContainsSubstring("shrinking ["));
  process.send(SIGKILL);
  CHECK(process.wait().status == -SIGKILL);

  const std::string saved = read("state");
  const Finished other = tway({"3^20", "--checkpoint", "state"});
  CHECK(other.status == 2);
  CHECK_THAT(other.err, ContainsSubstring("another model"));
  CHECK(read("state") == saved);

  // The saved run may have gone past any fixed amount of work, so ask how far it has got.
  const Finished resumed =
      tway({"3^20", "-t", "3", "--work", "50000000", "--checkpoint", "state", "--stats", "stats"});
  CHECK(resumed.status == 0);
  const auto work = nlohmann::json::parse(read("stats"))["work"].dump();
  CHECK(tway({"3^20", "-t", "3", "--work", work}).out == resumed.out);
}

TEST_CASE_METHOD(Program, "progress is shown under a locale that is not installed") {
  Terminal terminal;
  const auto prepare = [&] {
    terminal.attach();
    ::setenv("LC_ALL", "xx_XX.UTF-8", 1);
  };
  const Process process(*this, endless_run("a.csv"), {.prepare = prepare});
  CHECK_THAT(terminal.read_until("shrinking"), ContainsSubstring("shrinking"));
}

}  // namespace
}  // namespace tway::test
