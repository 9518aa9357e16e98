#include <sys/wait.h>
#include <unistd.h>

#include <catch2/generators/catch_generators.hpp>
#include <cstdio>
#include <cstdlib>
#include <latch>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "support.hpp"

namespace tway::test {
namespace {

using Json = nlohmann::json;

void pass(Checks&) {}

/// Only "shop > pay (coins=2) > refund" fails.
TestSuite shop_suite() {
  TestSuite suite;
  const auto shop = suite.given("shop", pass);
  const auto pay =
      shop.when("pay", test_rows("coins", {1, 2}), [](Checks&, int coins) { return coins; });
  pay.tag("money")
      .when("refund", [](Checks& then, int coins) { then("coins", coins).eq(1); })
      .tag("slow");
  pay.when("leave", [](Checks&, int) {});
  shop.when("repay", pass).tag("ignore").tag("money");
  suite.given("zoo", pass).when("feed", pass).tag("slow");
  return suite;
}

struct Printed {
  int status = 0;
  std::string text;
};

Printed run_main(const std::vector<std::string>& arguments) {
  std::ostringstream out;
  const int status = trees_main(shop_suite().trees(), arguments, out, out);
  return {status, out.str()};
}

/// Sets TWAY_REPLAY for as long as it lives.
struct Replaying {
  explicit Replaying(const std::string& key) { setenv("TWAY_REPLAY", key.c_str(), 1); }
  ~Replaying() { unsetenv("TWAY_REPLAY"); }
};

std::string statuses_of(const TestSelection& selection) {
  std::string text;
  for (const TreeResult& result : run_trees(select_trees(shop_suite().trees(), selection)))
    text += statuses(result) + ';';
  return text;
}

TEST_CASE("selection by name and tag keeps ancestors, and no descendants") {
  using Ignored = TestSelection::Ignored;
  CHECK(statuses_of({}) == "shop pay refund leave pay !refund leave ?repay;zoo feed;");
  CHECK(statuses_of({.filters = {"leave"}}) == "shop pay leave pay leave;");
  CHECK(statuses_of({.filters = {"pay"}}) == "shop pay pay ?repay;");
  CHECK(statuses_of({.filters = {"zoo"}}) == "zoo feed;");
  CHECK(statuses_of({.filters = {"zoo", "shop::pay"}, .exact = true}) == "shop pay pay;zoo;");
  CHECK(statuses_of({.filters = {"[slow]"}}) == "shop pay refund pay !refund;zoo feed;");
  CHECK(statuses_of({.filters = {"[slo]"}}).empty());
  CHECK(statuses_of({.skips = {"[money]", "[slow]"}}) == "shop pay leave pay leave;zoo;");
  CHECK(statuses_of({.filters = {"[money]"}, .ignored = Ignored::kInclude}) ==
        "shop pay pay repay;");
  CHECK(statuses_of({.ignored = Ignored::kOnly}) == "shop repay;");
}

TEST_CASE("a standalone run throws the shared report, whose key runs that path alone") {
  Failure failure;
  try {
    shop_suite().run();
  } catch (const TestFailure& thrown) {
    failure = thrown.failure();
  }
  CHECK_THAT(to_string(failure),
             ContainsSubstring("failed: shop > pay (coins=2) > refund") &&
                 ContainsSubstring("!|        |      Then coins is equal to 1") &&
                 Catch::Matchers::EndsWith("\nTWAY_REPLAY=" + failure.key));
  const Replaying replaying(failure.key);
  CHECK(statuses_of({}) == "shop pay !refund;");
  CHECK_THAT(run_main({}).text, ContainsSubstring("2 passed, 1 failed, 0 skipped"));

  TestSuite other;
  other.given("another tree", pass);
  CHECK(other.run().size() == 1);
  other.given("shop", pass);
  CHECK_THROWS_WITH(other.run(), ContainsSubstring("names no test"));
  CHECK_THROWS_WITH(TestSuite().run(), "no test is selected");
}

TEST_CASE("a stored key replays the same path") {
  CHECK(statuses_of({.replay = "tKDi0KDi0_Cm1QRd0Os"}) == "shop pay !refund;");
}

TEST_CASE("the command line lists, runs and refuses") {
  CHECK(run_main({"--list", "--skip=leave"}).text == R"(shop
  pay (2 parameters) [money]
    refund [slow]
  repay [ignore] [money]
zoo
  feed [slow]
)");
  const Printed all = run_main({"--no-times", "--test-threads", GENERATE("1", "2")});
  CHECK(all.status == 101);
  for (const TreeResult& result : run_trees(shop_suite().trees()))
    CHECK_THAT(all.text, ContainsSubstring(tree_report(result, false)));
  CHECK_THAT(all.text, ContainsSubstring("TWAY_REPLAY=t") &&
                           ContainsSubstring("8 passed, 1 failed, 1 skipped"));
  CHECK_THAT(run_main({"--fail-fast", "--test-threads=1"}).text, !ContainsSubstring("zoo"));

  const Printed quiet = run_main({"--quiet", "--ignored"});
  CHECK(quiet.status == 0);
  CHECK(quiet.text == "2 passed, 0 failed, 0 skipped\n");
  CHECK_THAT(run_main({"--help"}).text, ContainsSubstring("--junit FILE"));
  for (const char* bad : {"--what", "--skip", "--list=1", "--test-threads=0", "--test-threads=1x",
                          "--replay=t", "--junit=.", "no such test"}) {
    CAPTURE(bad);
    CHECK(run_main({bad}).status == 2);
  }
}

TEST_CASE("JUnit XML has a case for each test and parameter") {
  std::string file = "junit-XXXXXX";
  REQUIRE(close(mkstemp(file.data())) == 0);
  run_main({"--junit", file});
  pugi::xml_document document;
  CHECK(document.load_file(file.c_str()));
  std::remove(file.c_str());
  const pugi::xml_node shop = document.child("testsuites").child("testsuite");
  CHECK(shop.parent().attribute("tests").as_int() == 10);
  CHECK(shop.attribute("failures").as_int() == 1);
  CHECK(shop.select_nodes("testcase").size() == 8);
  CHECK(shop.select_node("testcase[@name='shop > repay']/skipped"));
  CHECK_THAT(shop.select_node("testcase[@name='shop > pay (coins=2) > refund']/failure")
                 .node()
                 .child_value(),
             ContainsSubstring("TWAY_REPLAY="));
}

TEST_CASE("any text stays text in XML") {
  TestSuite suite;
  suite.given("<a b=\"&\"> é \x01",
              [](Checks&) { throw std::runtime_error("]]></error>\xff\xef\xbf\xbf"); });
  const std::string xml = tree_junit(run_trees(suite.trees()));
  pugi::xml_document document;
  REQUIRE(document.load_string(xml.c_str()));
  const pugi::xml_node test =
      document.select_node("//testsuite[@errors=1][@failures=0]/testcase").node();
  CHECK(std::string(test.attribute("name").value()) == "<a b=\"&\"> é \\x01");
  CHECK_THAT(test.child_value("error"), ContainsSubstring("]]></error>\\xff\\xef\\xbf\\xbf"));
}

/// A front end that sends its commands in turn, and keeps the answers.
struct FrontEnd {
  std::vector<Json> heard;
  int status = 0;

  FrontEnd(const TestSuite& suite, std::vector<std::string> commands, int threads = 1) {
    auto next = commands.begin();
    const TreeChannel channel{
        .read = [&] { return next == commands.end() ? std::nullopt : std::optional(*next++); },
        .write = [&](const std::string& line) { return heard.push_back(Json::parse(line)), true; }};
    status = serve_trees(suite.trees(), channel, threads);
  }

  /// One field of each event of a kind.
  [[nodiscard]] std::string all(const char* event, const char* field) const {
    std::string text;
    for (const Json& message : heard) {
      if (message["event"] == event) text += message.value(field, Json()).dump();
    }
    return text;
  }
};

constexpr const char* kExit = R"({"command":"exit","status":3})";

TEST_CASE("a front end lists, runs and follows trees") {
  const FrontEnd front(shop_suite(), {R"({"command":"list"})", R"({"command":"run","trees":[
      {"id":1,"tree":"shop","only":[["pay"],["refund"]]}, {"id":"z","tree":"zoo","only":[[]]},
      {"id":2,"tree":"shop","only":[["repay"]],"include_ignored":true},
      {"id":4,"tree":"shop","replay":"tKDi0KDi0_Cm1QRd0Os"}]})",
                                      kExit});
  CHECK(front.status == 3);
  CHECK(front.all("trees", "protocol") == "11");
  const Json& pay = front.heard[0]["trees"][0]["children"][0];
  CHECK(pay["tags"] == Json{"money"});
  CHECK(pay["parameters"][1].dump() == R"([{"name":"coins","value":"2"}])");
  CHECK(front.all("tree_started", "id") == R"(1"z"24)");
  CHECK(front.all("started", "test") ==
        R"("shop""pay""refund""shop""pay""refund""zoo""shop""repay""shop""pay""refund")");
  CHECK(front.all("started", "rerun") == "000100000000");
  CHECK(front.all("check", "detail") == R"(null"it is 2""it is 2")");
  CHECK(front.all("tree_finished", "passed") == "falsetruetruefalse");
  CHECK_THAT(front.all("tree_finished", "failures"), ContainsSubstring("tKDi0KDi0_Cm1QRd0Os"));
}

TEST_CASE("a bad command gets an error, and the next is obeyed") {
  const std::string command =
      GENERATE(as<std::string>(), "{", "[]", "\xff", R"({"command":"dance"})",
               R"({"command":"exit","status":256})", R"({"command":"run","trees":1})",
               R"({"command":"run","trees":[{"id":[],"tree":"zoo"}]})",
               R"({"command":"run","trees":[{"id":1,"tree":"moon"}]})",
               R"({"command":"run","trees":[{"id":1,"tree":"zoo","only":[["pay"]]}]})",
               kExit + std::string(kTreeCommandLimit, ' '));
  const FrontEnd front(shop_suite(), {command, "", kExit});
  REQUIRE(front.heard.size() == 2);
  CHECK(front.heard[1]["event"] == "error");
  CHECK(front.status == 3);
}

TEST_CASE("one tree runs twice at once, with details of exceptions on request") {
  std::latch both(2);
  TestSuite suite;
  suite.given("t", [&](Checks& then) {
    both.arrive_and_wait();
    then.matrix("m", std::vector{5}, [](int) {});
    try {
      throw std::range_error("inner \xff");
    } catch (...) {
      std::throw_with_nested(std::runtime_error("outer"));
    }
  });
  const bool details = GENERATE(false, true);
  const FrontEnd front(
      suite,
      {R"({"command":"details","collect":)" + show(details) + '}',
       R"({"command":"run","trees":[{"id":1,"tree":"t"},{"id":1,"tree":"t"}]})", kExit},
      2);
  CHECK(front.all("finished", "detail") == R"("outer""outer")");
  CHECK(front.all("matrix_begun", "text") + front.all("row", "row") +
            front.all("matrix_ended", "passed") ==
        R"("m""m"00truetrue)");
  CHECK((front.all("finished", "exceptions").find("std::range_error") != std::string::npos) ==
        details);
}

TEST_CASE("a lost front end is a failure, and stops the trees") {
  CHECK(FrontEnd(shop_suite(), {}).status == 101);

  std::string ran;
  TestSuite suite;
  suite.given("t", [&](Checks&) { ran += 't'; }).when("u", [&](Checks&) { ran += 'u'; });
  std::vector<std::string> commands{kExit, R"({"command":"run","trees":[{"id":1,"tree":"t"}]})"};
  const auto read = [&] {
    std::optional line = commands.back();
    commands.pop_back();
    return line;
  };
  const auto write = [](const std::string& line) {
    return Json::parse(line)["event"] != "finished";
  };
  CHECK(serve_trees(suite.trees(), {read, write}) == 101);
  CHECK(ran == "t");
}

TEST_CASE("what tests print stays off the detached runner's stream") {
  const auto output_of = [](const std::string& redirection) {
    const std::string command =
        R"(printf '%s\n' '{"command":"run","trees":[{"id":1,"tree":"noisy"}]}' ')" +
        std::string(kExit) + "' | '" NOISY_TREES "' --detached " + redirection;
    std::FILE* const pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
    std::string text;
    for (int c = std::getc(pipe); c != EOF; c = std::getc(pipe)) text += static_cast<char>(c);
    const int status = pclose(pipe);
    CHECK(WEXITSTATUS(status) == 3);
    return text;
  };
  std::istringstream stream(output_of("2>/dev/null"));
  Json last;
  for (std::string line; std::getline(stream, line);) last = Json::parse(line);
  CHECK(last["event"] == "tree_finished");
  CHECK(last["passed"] == true);
  const std::string noise = output_of("2>&1 >/dev/null");
  for (const char* source : {"before", "from cout", "from puts", "from a child", "after"})
    CHECK_THAT(noise, ContainsSubstring(std::string("noise ") + source));
}

}  // namespace
}  // namespace tway::test
