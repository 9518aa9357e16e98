// The detached runner. The calling thread reads commands and a crew runs the trees, so commands are
// obeyed while trees run. docs/test-trees.md has the protocol.
#include <cxxabi.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "testing/trees/crew.hpp"
#include "testing/trees/text.hpp"
#include "tway/error.hpp"
#include "tway/test_tree/runners.hpp"
#include "tway/testing/show.hpp"

namespace tway {
namespace {

using Json = nlohmann::json;
using Kind = TestEvent::Kind;

constexpr int kProtocol = 1;
/// In the order of `TestEvent::Kind`.
constexpr const char* kEventNames[] = {"started",      "check",    "matrix_begun", "row",
                                       "matrix_ended", "finished", "copied",       "skipped"};

[[noreturn]] void refuse(const std::string& problem) {
  throw Error(Error::Kind::kBadInput, problem);
}

double seconds_of(std::chrono::nanoseconds elapsed) {
  return std::chrono::duration<double>(elapsed).count();
}

void set_place(Json& json, const std::source_location& where) {
  json["file"] = where.file_name();
  json["line"] = where.line();
}

Json json_of(const std::vector<Shown>& values) {
  Json json = Json::array();
  for (const auto& [name, value] : values) json.push_back({{"name", name}, {"value", value}});
  return json;
}

Json json_of(const std::vector<TestTree>& trees) {
  Json list = Json::array();
  for (const TestTree& tree : trees) {
    const TestInfo& test = *tree.test;
    Json& json = list.emplace_back();
    json["name"] = test.name;
    set_place(json, test.where);
    json["tags"] = test.tags;
    json["cloneable"] = test.cloneable();
    json["asynchronous"] = test.asynchronous;
    for (const auto& values : test.parameters) json["parameters"].push_back(json_of(values));
    json["children"] = json_of(tree.children);
  }
  return list;
}

Json json_of(const TestStep& step, const TestEvent& event) {
  Json json;
  json["event"] = kEventNames[static_cast<int>(event.kind)];
  json["test"] = step.test->name;
  json["depth"] = step.depth;
  json["parameter"] = step.parameter;
  json["rerun"] = step.rerun;
  json["seconds"] = seconds_of(event.elapsed);
  set_place(json, event.where);
  if (event.kind != Kind::kStarted && event.kind != Kind::kMatrixBegun &&
      event.kind != Kind::kSkipped) {
    json["passed"] = event.passed;
  }
  if (!event.text.empty()) json["text"] = event.text;
  if (!event.detail.empty()) json["detail"] = event.detail;
  if (event.kind == Kind::kRow) {
    json["row"] = event.row;
    json["cells"] = json_of(event.cells);
  }
  return json;
}

Json json_of(const TreeResult& result) {
  using Status = TestRecord::Status;
  Json json;
  json["event"] = "tree_finished";
  json["passed"] = result.passed();
  json["seconds"] = seconds_of(result.elapsed);
  for (const Status status : {Status::kPassed, Status::kFailed, Status::kSkipped})
    json["counts"][detail::trees::name_of(status)] = result.count(status);
  json["failures"] = Json::array();
  for (const TestRecord& test : result.tests) {
    if (test.status == Status::kFailed)
      json["failures"].push_back({{"path", test.path}, {"replay", test.key}});
  }
  return json;
}

std::string type_in_flight() {
  const char* const mangled = abi::__cxa_current_exception_type()->name();
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : mangled;
}

/// The exception, then those nested in it.
Json details_of(std::exception_ptr thrown) {
  Json chain;
  while (thrown) {
    Json& link = chain.emplace_back();
    link["message"] = message_of(thrown);
    try {
      std::rethrow_exception(std::exchange(thrown, nullptr));
    } catch (const std::nested_exception& outer) {
      link["type"] = type_in_flight();
      thrown = outer.nested_ptr();
    } catch (...) {
      link["type"] = type_in_flight();
    }
  }
  return chain;
}

/// Keeps the children named in `levels[depth]`, and so on down. Below the last level all stay.
void narrow(TestTree& tree, const std::vector<std::vector<std::string>>& levels, std::size_t depth,
            std::vector<std::vector<std::string>>& unmet) {
  if (depth == levels.size()) return;
  std::erase_if(tree.children, [&](const TestTree& child) {
    return std::ranges::count(levels[depth], child.test->name) == 0;
  });
  for (TestTree& child : tree.children) {
    std::erase(unmet[depth], child.test->name);
    narrow(child, levels, depth + 1, unmet);
  }
}

class Server {
 public:
  Server(const std::vector<TestTree>& trees, const TreeChannel& channel, int threads)
      : trees_(trees), channel_(channel), crew_(threads) {}

  int serve() {
    send_trees();
    while (!status_ && !lost_) {
      const std::optional<std::string> line = channel_.read();
      if (!line) {
        lost_ = true;
      } else if (line->find_first_not_of(" \t\r") != std::string::npos) {
        answering_errors(nullptr, [&] { obey(*line); });
      }
    }
    crew_.finish();
    return lost_ ? kTreeFailureStatus : *status_;
  }

 private:
  void obey(const std::string& line) {
    if (line.size() > kTreeCommandLimit)
      refuse("a command has more than " + std::to_string(kTreeCommandLimit) + " bytes");
    const Json json = Json::parse(line);
    const auto command = json.at("command").get<std::string>();
    if (command == "list") {
      send_trees();
    } else if (command == "run") {
      for (const Json& order : json.at("trees").get_ref<const Json::array_t&>()) {
        const Json& id = order.at("id");
        if (!id.is_string() && !id.is_number_integer()) refuse("an id is a string or an integer");
        answering_errors(id, [&] { start(id, tree_of(order)); });
      }
    } else if (command == "details") {
      details_ = json.at("collect").get<bool>();
    } else if (command == "exit") {
      const Json& status = json.at("status");
      if (!status.is_number_unsigned() || status.get<std::uint64_t>() > 255)
        refuse("a status is an integer from 0 to 255");
      status_ = status.get<int>();
    } else {
      refuse("there is no command " + show_text(command));
    }
  }

  [[nodiscard]] TestTree tree_of(const Json& order) const {
    const auto name = order.at("tree").get<std::string>();
    const auto root =
        std::ranges::find(trees_, name, [](const TestTree& tree) { return tree.test->name; });
    if (root == trees_.end()) refuse("there is no tree " + show_text(name));
    TestSelection selection{.replay = order.value("replay", "")};
    if (order.value("include_ignored", false)) selection.ignored = TestSelection::Ignored::kInclude;
    TestTree tree = select_trees({*root}, selection).front();
    if (order.contains("only")) {
      const auto levels = order["only"].get<std::vector<std::vector<std::string>>>();
      auto unmet = levels;
      narrow(tree, levels, 0, unmet);
      for (const auto& names : unmet) {
        if (!names.empty()) refuse("there is no test " + show_text(names[0]) + " at that depth");
      }
    }
    return tree;
  }

  void start(const Json& id, TestTree tree) {
    crew_.add([this, id, tree = std::move(tree)] {
      if (lost_) return;
      const auto log = [&](const TestStep& step, const TestEvent& event) {
        Json json = json_of(step, event);
        if (event.thrown && details_) json["exceptions"] = details_of(event.thrown);
        send(id, std::move(json));
      };
      send(id, {{"event", "tree_started"}, {"tree", tree.test->name}});
      const auto is_wanted = [&](const TestStep&) { return !lost_; };
      send(id, json_of(run_tree(tree, {.filter = is_wanted, .logger = log})));
    });
  }

  void answering_errors(const Json& id, const std::function<void()>& action) {
    try {
      action();
    } catch (const std::exception& error) {
      send(id, {{"event", "error"}, {"message", error.what()}});
    }
  }

  void send_trees() {
    send(nullptr, {{"event", "trees"}, {"protocol", kProtocol}, {"trees", json_of(trees_)}});
  }

  void send(const Json& id, Json message) {
    if (!id.is_null()) message["id"] = id;
    const std::string line = message.dump(-1, ' ', false, Json::error_handler_t::replace);
    const std::scoped_lock lock(writing_);
    if (!channel_.write(line)) lost_ = true;
  }

  const std::vector<TestTree>& trees_;
  const TreeChannel& channel_;
  std::mutex writing_;
  std::atomic<bool> details_ = false;
  std::atomic<bool> lost_ = false;
  std::optional<int> status_;
  detail::trees::Crew crew_;  ///< last, so that its threads end before the rest does
};

}  // namespace

int serve_trees(const std::vector<TestTree>& trees, const TreeChannel& channel, int threads) {
  return Server(trees, channel, threads).serve();
}

}  // namespace tway
