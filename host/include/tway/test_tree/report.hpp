// Trees and their results as text. Times can be left out, so that two reports can be compared.
#pragma once

#include <span>
#include <string>

#include "tway/test_tree/run.hpp"
#include "tway/test_tree/tree.hpp"
#include "tway/testing/report.hpp"

namespace tway {

/// One line for each test, indented, with its tags.
std::string tree_outline(const TestTree& tree);

/// Given/When/Then lines, each `status|time|text`.
std::string tree_report(const TestRecord& test, bool times = true);
std::string tree_report(const TreeResult& result, bool times = true);

/// Every failure with its replay key, then the counts.
std::string tree_summary(std::span<const TreeResult> results);

/// The failed test in the form that the whole testing library reports.
Failure tree_failure(const TestRecord& test);

/// A `testsuite` for each tree, with a `testcase` for each test and parameter.
std::string tree_junit(std::span<const TreeResult> results);

}  // namespace tway
