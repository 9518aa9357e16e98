#include "tway/test_tree/suite.hpp"

#include <algorithm>
#include <iostream>
#include <unordered_set>

#include "tway/error.hpp"
#include "tway/test_tree/report.hpp"
#include "tway/test_tree/runners.hpp"

namespace tway {
namespace {

using detail::trees::Definition;

/// Above every value of `subject_of`.
constexpr std::uint64_t kLabelStep = 1 << 16;

[[noreturn]] void refuse(const TestInfo& test, const std::string& problem) {
  throw Error(Error::Kind::kBadInput, "the test " + show_text(test.name) + ' ' + problem,
              {.file = test.where.file_name(), .line = static_cast<int>(test.where.line())});
}

std::vector<TestTree> children_of(const Definition& parent, bool roots) {
  std::vector<const Definition*> children;
  for (const auto& child : parent.children) children.push_back(child.get());
  // Not by registration, whose order between files is up to the linker.
  std::ranges::stable_sort(children, {}, [&](const Definition* child) {
    const TestInfo& test = child->info;
    return std::pair<std::string_view, std::uint32_t>(
        roots ? test.name.c_str() : test.where.file_name(), test.where.line());
  });
  std::unordered_set<std::string_view> names;
  std::unordered_set<std::uint64_t> labels;
  std::vector<TestTree> trees;
  for (const Definition* child : children) {
    const auto test = std::make_shared<TestInfo>(child->info);
    if (test->name.empty()) refuse(*test, "has no name");
    if (!names.insert(child->info.name).second) refuse(*test, "has a sibling of the same name");
    if (test->parameters.empty()) refuse(*test, "has an empty list of parameters");
    if (test->actions.loop && !roots) refuse(*test, "is no root, so it cannot have a loop");
    test->label = subject_of(test->name, {});
    while (!labels.insert(test->label).second) test->label += kLabelStep;
    trees.push_back(
        {.test = test, .children = children_of(*child, false), .ignored = test->has_tag("ignore")});
  }
  return trees;
}

}  // namespace

std::shared_ptr<Definition> detail::trees::add_child(Definition& parent, TestInfo info) {
  return parent.children.emplace_back(new Definition{.info = std::move(info), .children = {}});
}

TestSuite& TestSuite::global() {
  static TestSuite suite;
  return suite;
}

std::vector<TestTree> TestSuite::trees() const { return children_of(*top_, true); }

std::vector<TreeResult> TestSuite::run(const TestSelection& selection,
                                       const TreeOptions& options) const {
  return check_trees(trees(), selection, options);
}

int TestSuite::main(int argc, const char* const* argv) const {
  try {
    return trees_main(trees(), {argv + std::min(argc, 1), argv + argc}, std::cout, std::cerr);
  } catch (const Error& error) {
    std::cerr << error.what() << '\n';
    return kTreeUsageStatus;
  }
}

std::vector<TreeResult> check_trees(const std::vector<TestTree>& trees,
                                    const TestSelection& selection, const TreeOptions& options) {
  const std::vector<TestTree> selected = select_trees(trees, selection);
  if (selected.empty()) throw Error(Error::Kind::kBadInput, "no test is selected");
  std::vector<TreeResult> results = run_trees(selected, options);
  std::vector<Failure> failures;
  std::string reports;
  for (const TreeResult& result : results) {
    if (!result.passed()) reports += '\n' + tree_report(result, false);
    for (const TestRecord& test : result.tests) {
      if (test.status == TestRecord::Status::kFailed) failures.push_back(tree_failure(test));
    }
  }
  if (failures.empty()) return results;
  Failure& first = failures.front();
  first.notes.push_back(std::move(reports));
  for (const Failure& other : std::span(failures).subspan(1))
    first.notes.push_back("also, " + to_string(other) + '\n');
  if (failures.size() > 1) first.notes.emplace_back("to replay the first failure:");
  throw TestFailure(std::move(first));
}

}  // namespace tway
