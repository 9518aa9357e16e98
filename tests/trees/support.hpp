#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <stdexcept>
#include <string>
#include <tway/error.hpp>
#include <tway/test_tree.hpp>

namespace tway::test {

using Catch::Matchers::ContainsSubstring;

inline TreeResult run_only(const TestSuite& suite, const TreeHooks& hooks = {}) {
  return run_tree(suite.trees().at(0), hooks);
}

/// Each test's name, after `!` if it failed and `?` if it was skipped.
inline std::string statuses(const TreeResult& result) {
  std::string text;
  for (const TestRecord& test : result.tests) {
    if (!text.empty()) text += ' ';
    if (test.status == TestRecord::Status::kFailed) text += '!';
    if (test.status == TestRecord::Status::kSkipped) text += '?';
    text += test.step.test->name;
  }
  return text;
}

}  // namespace tway::test
