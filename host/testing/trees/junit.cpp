#include <pugixml.hpp>
#include <sstream>

#include "testing/trees/text.hpp"
#include "tway/test_tree/report.hpp"

namespace tway {
namespace {

using Status = TestRecord::Status;

void set_text(pugi::xml_node node, const char* name, std::string_view text) {
  node.append_attribute(name) = detail::trees::printable(text).c_str();
}

void set_time(pugi::xml_node node, std::chrono::nanoseconds elapsed) {
  // Schemas want plain decimals, in every locale.
  const std::string micros = std::to_string(elapsed.count() / 1000 % 1'000'000 + 1'000'000);
  set_text(node, "time", std::to_string(elapsed.count() / 1'000'000'000) + '.' + micros.substr(1));
}

/// JUnit tells a test that broke down from one whose checks failed.
bool broke_down(const TestRecord& test) {
  return !test.failures.empty() && (test.failures.back().kind == TestEvent::Kind::kFinished ||
                                    test.failures.back().kind == TestEvent::Kind::kCopied);
}

void set_counts(pugi::xml_node node, std::span<const TreeResult> results) {
  std::size_t tests = 0;
  std::size_t failed = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;
  std::chrono::nanoseconds elapsed{};
  for (const TreeResult& result : results) {
    tests += result.tests.size();
    failed += result.count(Status::kFailed);
    skipped += result.count(Status::kSkipped);
    elapsed += result.elapsed;
    for (const TestRecord& test : result.tests) errors += broke_down(test) ? 1 : 0;
  }
  node.append_attribute("tests") = tests;
  node.append_attribute("failures") = failed - errors;
  node.append_attribute("errors") = errors;
  node.append_attribute("skipped") = skipped;
  set_time(node, elapsed);
}

void add_case(pugi::xml_node suite, const TestRecord& test) {
  pugi::xml_node node = suite.append_child("testcase");
  set_text(node, "name", test.path);
  set_text(node, "classname", suite.attribute("name").value());
  set_text(node, "file", test.step.test->where.file_name());
  node.append_attribute("line") = test.step.test->where.line();
  set_time(node, test.events.back().elapsed);
  if (test.status == Status::kSkipped)
    set_text(node.append_child("skipped"), "message", test.events.back().text);
  if (test.status == Status::kFailed) {
    const pugi::xml_node problem = node.append_child(broke_down(test) ? "error" : "failure");
    const TestEvent& chief = broke_down(test) ? test.failures.back() : test.failures.front();
    set_text(problem, "message", chief.text + (chief.detail.empty() ? "" : ": " + chief.detail));
    problem.text() = to_string(tree_failure(test)).c_str();
  }
  node.append_child("system-out").text() = tree_report(test, false).c_str();
}

}  // namespace

std::string tree_junit(std::span<const TreeResult> results) {
  pugi::xml_document document;
  pugi::xml_node top = document.append_child("testsuites");
  set_counts(top, results);
  for (const TreeResult& result : results) {
    const pugi::xml_node suite = top.append_child("testsuite");
    set_text(suite, "name", result.tests.front().step.test->name);
    set_counts(suite, {&result, 1});
    for (const TestRecord& test : result.tests) add_case(suite, test);
  }
  std::ostringstream out;
  document.save(out, "  ");
  return std::move(out).str();
}

}  // namespace tway
