#include <algorithm>
#include <charconv>
#include <fstream>
#include <mutex>

#include "tway/error.hpp"
#include "tway/test_tree/report.hpp"
#include "tway/test_tree/runners.hpp"
#include "tway/testing/show.hpp"

namespace tway {
namespace {

struct Request {
  TestSelection selection;
  TreeOptions options{.threads = 0};
  std::string junit;
  bool list = false;
  bool quiet = false;
  bool times = true;
  bool detached = false;
  bool help = false;
};

[[noreturn]] void refuse(const std::string& problem) {
  throw Error(Error::Kind::kBadInput, problem);
}

int count_of(const std::string& text) {
  int count = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 1)
    refuse("--test-threads takes a number from 1 up, not " + show_text(text));
  return count;
}

struct Flag {
  std::string_view name;
  std::string_view value;  ///< empty if it takes none
  std::string_view help;
  void (*set)(Request&, const std::string&);
};

using Ignored = TestSelection::Ignored;
using Text = const std::string&;

// A table, as CLI11 would take longer to compile than the rest of this folder.
constexpr Flag kFlags[] = {
    {"--skip", "FILTER", "leave out what matches; may repeat",
     [](Request& r, Text filter) { r.selection.skips.push_back(filter); }},
    {"--exact", "", "match whole names", [](Request& r, Text) { r.selection.exact = true; }},
    {"--include-ignored", "", "also run the tests tagged ignore",
     [](Request& r, Text) { r.selection.ignored = Ignored::kInclude; }},
    {"--ignored", "", "select only those",
     [](Request& r, Text) { r.selection.ignored = Ignored::kOnly; }},
    {"--replay", "KEY", "run one path, as TWAY_REPLAY=KEY does",
     [](Request& r, Text key) { r.selection.replay = key; }},
    {"--list", "", "print the trees and run nothing", [](Request& r, Text) { r.list = true; }},
    {"--test-threads", "N", "trees at a time; by default one for each core",
     [](Request& r, Text count) { r.options.threads = count_of(count); }},
    {"--fail-fast", "", "start no further tree after a failure",
     [](Request& r, Text) { r.options.fail_fast = true; }},
    {"--junit", "FILE", "also write JUnit XML", [](Request& r, Text file) { r.junit = file; }},
    {"--quiet", "", "print only the summary", [](Request& r, Text) { r.quiet = true; }},
    {"--no-times", "", "leave the times out", [](Request& r, Text) { r.times = false; }},
    {"--detached", "", "obey JSON lines on standard input",
     [](Request& r, Text) { r.detached = true; }},
    {"--help", "", "print this", [](Request& r, Text) { r.help = true; }},
};

Request parse(const std::vector<std::string>& arguments) {
  Request request;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string& argument = *next++;
    if (!argument.starts_with('-')) {
      request.selection.filters.push_back(argument);
      continue;
    }
    const std::string name = argument.substr(0, argument.find('='));
    const Flag* const flag = std::ranges::find(kFlags, name, &Flag::name);
    if (flag == std::end(kFlags)) refuse("there is no option " + show_text(name) + "; try --help");
    const bool joined = name != argument;
    if (flag->value.empty()) {
      if (joined) refuse(name + " takes no value");
      flag->set(request, "");
    } else {
      if (!joined && next == arguments.end()) refuse(name + " needs a value");
      flag->set(request, joined ? argument.substr(name.size() + 1) : *next++);
    }
  }
  return request;
}

void print_help(std::ostream& out) {
  out << "Arguments: [FILTER]... [OPTION]...\n"
         "A filter is part of a name, as in TREE::TEST, or one [tag].\n\n";
  for (const Flag& flag : kFlags) {
    const std::size_t gap = 19 - flag.name.size() - flag.value.size();
    out << "  " << flag.name << ' ' << flag.value << std::string(gap, ' ') << flag.help << '\n';
  }
}

int run(const std::vector<TestTree>& trees, Request request, std::ostream& out) {
  std::ofstream junit;
  const auto check_junit = [&] {
    if (!junit) refuse("cannot write " + show_text(request.junit));
  };
  if (!request.junit.empty()) junit.open(request.junit);
  check_junit();

  if (trees.size() == 1) request.options.threads = 1;
  // Alone, a tree prints as it goes, so that a crash or a hang shows how far it came.
  const bool alone = request.options.threads == 1;
  std::mutex mutex;
  if (!request.quiet) {
    request.options.hooks.on_test = [&](const TestRecord& test) {
      if (alone) out << tree_report(test, request.times) << std::flush;
    };
    request.options.hooks.on_tree = [&](const TreeResult& result) {
      const std::scoped_lock lock(mutex);
      out << (alone ? "" : tree_report(result, request.times)) + '\n' << std::flush;
    };
  }
  const std::vector<TreeResult> results = run_trees(trees, request.options);
  out << tree_summary(results) << std::flush;
  if (junit.is_open()) junit << tree_junit(results) << std::flush;
  check_junit();
  return std::ranges::all_of(results, &TreeResult::passed) ? 0 : kTreeFailureStatus;
}

}  // namespace

int trees_main(const std::vector<TestTree>& trees, const std::vector<std::string>& arguments,
               std::ostream& out, std::ostream& errors) try {
  const Request request = parse(arguments);
  if (request.help) {
    print_help(out);
    return 0;
  }
  const std::vector<TestTree> selected = select_trees(trees, request.selection);
  if (selected.empty()) refuse("no test is selected");
  if (request.list) {
    for (const TestTree& tree : selected) out << tree_outline(tree);
    return 0;
  }
  if (request.detached)
    return serve_trees(selected, take_standard_streams(), request.options.threads);
  return run(selected, request, out);
} catch (const Error& error) {
  errors << error.what() << '\n';
  return kTreeUsageStatus;
}

}  // namespace tway
