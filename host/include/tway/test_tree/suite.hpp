// Defining trees. A `TestNode` carries the types of a test's state and environment, so a child that
// does not fit its parent does not compile.
//
// A body takes `Checks&`, then the parent's state unless that is void, then an environment by
// reference if it wants one, then its parameter if it has a list. It returns its children's state,
// or a `TestTask` of it.
//
// An environment names the one it is made from as `using Base = ...`, or has no base. It is made by
// `static create(Base)`, which may be a coroutine, or else by its constructor.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <source_location>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "tway/test_tree/checks.hpp"
#include "tway/test_tree/rows.hpp"
#include "tway/test_tree/run.hpp"
#include "tway/test_tree/task.hpp"
#include "tway/test_tree/tree.hpp"

namespace tway {
namespace detail::trees {

struct Definition {
  TestInfo info;
  std::vector<std::shared_ptr<Definition>> children;
};

std::shared_ptr<Definition> add_child(Definition& parent, TestInfo info);

template <class Environment>
struct BaseOf {
  using Type = void;
};
template <class Environment>
  requires requires { typename Environment::Base; }
struct BaseOf<Environment> {
  using Type = typename Environment::Base;
};

/// Stands for the environment that the body's signature names.
struct Deduced;

/// `Before` arguments come between the checks and the environment, and `After` follow it.
template <class Function, std::size_t Before, std::size_t After>
struct Asked {
  using Type = void;
};
template <class Result, class... Arguments, std::size_t Before, std::size_t After>
  requires(sizeof...(Arguments) == Before + After + 2)
struct Asked<std::function<Result(Arguments...)>, Before, After> {
  using Argument = std::tuple_element_t<Before + 1, std::tuple<Arguments...>>;
  static_assert(std::is_lvalue_reference_v<Argument>, "take the environment by reference");
  using Type = std::remove_cvref_t<Argument>;
};

template <class Given, class State, class Body, std::size_t Parameters>
auto environment_of() {
  if constexpr (!std::same_as<Given, Deduced>) {
    return std::type_identity<Given>{};
  } else if constexpr (requires(Body body) { std::function(body); }) {
    using Function = decltype(std::function(std::declval<Body>()));
    return std::type_identity<
        typename Asked<Function, std::is_void_v<State> ? 0 : 1, Parameters>::Type>{};
  } else {
    return std::type_identity<void>{};
  }
}

template <class Given, class State, class Body, std::size_t Parameters>
using EnvironmentOf = typename decltype(environment_of<Given, State, Body, Parameters>())::type;

/// Runs `make`, and keeps its result without moving it unless it comes from a task.
template <class Make>
std::shared_ptr<void> hold(const Make& make, const TestLoop& loop) {
  using Made = decltype(trees::finish(make, loop));
  if constexpr (std::is_void_v<Made>) {
    trees::finish(make, loop);
    return nullptr;
  } else {
    // NOLINTNEXTLINE(modernize-make-shared): make_shared would need a move constructor.
    return std::shared_ptr<Made>(new Made(trees::finish(make, loop)));
  }
}

template <class Environment, class... Base>
auto create(Base&&... base) {
  if constexpr (requires { Environment::create(std::forward<Base>(base)...); }) {
    return Environment::create(std::forward<Base>(base)...);
  } else {
    return Environment(std::forward<Base>(base)...);
  }
}

template <class Made, class Make>
std::shared_ptr<void> hold_as(const Make& make, const TestLoop& loop) {
  static_assert(std::same_as<decltype(trees::finish(make, loop)), Made>,
                "create() and clone() return their own type, or a TestTask of it");
  return trees::hold(make, loop);
}

template <class Parent, class Environment>
void prepare(Legacy& legacy, const TestLoop& loop) {
  if constexpr (std::is_void_v<Environment>) {
    legacy.environment.reset();
  } else if constexpr (std::is_void_v<Parent>) {
    legacy.environment = hold_as<Environment>([] { return trees::create<Environment>(); }, loop);
  } else if constexpr (!std::same_as<Parent, Environment>) {
    auto& base = *static_cast<Parent*>(legacy.environment.get());
    legacy.environment =
        hold_as<Environment>([&] { return trees::create<Environment>(std::move(base)); }, loop);
  }
}

template <class T>
std::shared_ptr<void> copy_of(const std::shared_ptr<void>& held, const TestLoop& loop) {
  if constexpr (std::is_void_v<T>) {
    return nullptr;
  } else if constexpr (requires(T& original) { original.clone(); }) {
    return hold_as<T>([&] { return static_cast<T*>(held.get())->clone(); }, loop);
  } else {
    static_assert(std::is_copy_constructible_v<T>,
                  "a cloneable test's state and environment need clone() or a copy constructor");
    return std::make_shared<T>(*static_cast<const T*>(held.get()));
  }
}

/// Calls `body` with those of the arguments that are not void. The state is moved if it can be.
template <class State, class Environment, class Body, class... Parameter>
auto call(const Body& body, Checks& checks, const Legacy& legacy, Parameter&&... parameter) {
  const auto with = [&]<class... Rest>(Rest&&... rest) {
    if constexpr (std::is_void_v<State>) {
      return body(checks, std::forward<Rest>(rest)...);
    } else {
      using Passed =
          std::conditional_t<std::invocable<const Body&, Checks&, State, Rest...>, State&&, State&>;
      return body(checks, static_cast<Passed>(*static_cast<State*>(legacy.state.get())),
                  std::forward<Rest>(rest)...);
    }
  };
  if constexpr (std::is_void_v<Environment>) {
    return with(std::forward<Parameter>(parameter)...);
  } else {
    return with(*static_cast<Environment*>(legacy.environment.get()),
                std::forward<Parameter>(parameter)...);
  }
}

}  // namespace detail::trees

/// A test may keep its parent's environment, do without one, or make one whose base is the
/// parent's.
template <class Environment, class Parent>
concept TestEnvironmentAfter =
    std::is_void_v<Environment> || std::same_as<Environment, Parent> ||
    std::same_as<typename detail::trees::BaseOf<Environment>::Type, Parent>;

/// A handle to one test of a suite. Copies name the same test.
template <class State = void, class Environment = void>
class TestNode {
  using Deduced = detail::trees::Deduced;
  using Place = std::source_location;

 public:
  explicit TestNode(std::shared_ptr<detail::trees::Definition> definition)
      : definition_(std::move(definition)) {}

  /// Adds a child. Give its environment as `Given` if the body has an `auto` argument.
  template <
      class Given = Deduced, class Body,
      TestEnvironmentAfter<Environment> Own = detail::trees::EnvironmentOf<Given, State, Body, 0>>
  auto when(std::string name, Body body, Place where = Place::current()) const {
    return add<Own>(std::move(name), where, {{}}, std::move(body));
  }

  /// Adds a child that runs, with its whole subtree, for each of `rows`: a range or a `TestRows`.
  template <
      class Given = Deduced, class Rows, class Body,
      TestEnvironmentAfter<Environment> Own = detail::trees::EnvironmentOf<Given, State, Body, 1>>
    requires(!std::same_as<Body, Place>)
  auto when(std::string name, Rows&& rows, Body body, Place where = Place::current()) const {
    auto table = tway::test_rows(std::forward<Rows>(rows));
    return add<Own>(std::move(name), where, std::move(table.cells), std::move(body),
                    std::move(table.item));
  }

  /// Later branches start from a copy of this test's state and environment, not from a re-run. Each
  /// is copied by its `clone()`, which may be a coroutine, or else by its copy constructor.
  TestNode cloneable() const {
    definition_->info.actions.copy = [](const Legacy& legacy, const TestLoop& loop) {
      return Legacy{detail::trees::copy_of<Environment>(legacy.environment, loop),
                    detail::trees::copy_of<State>(legacy.state, loop)};
    };
    return *this;
  }

  /// Tags are not inherited. `ignore` skips the test.
  TestNode tag(std::string name) const {
    definition_->info.tags.push_back(std::move(name));
    return *this;
  }

  /// For a root whose tree awaits an event loop that has no thread of its own.
  TestNode driven_by(TestLoop loop) const {
    definition_->info.actions.loop = std::move(loop);
    return *this;
  }

 private:
  using Legacy = detail::trees::Legacy;

  /// `item` gives the parameter of a row, if there are rows.
  template <class Own, class Body, class... Item>
  auto add(std::string&& name, const Place& where, std::vector<std::vector<Shown>>&& parameters,
           Body body, Item... item) const {
    using Returned = decltype(detail::trees::call<State, Own>(body, std::declval<Checks&>(), {},
                                                              std::move(*item(0))...));
    using Left = decltype(detail::trees::finish(std::declval<Returned (&)()>(), {}));
    TestInfo info;
    info.name = std::move(name);
    info.where = where;
    info.parameters = std::move(parameters);
    info.asynchronous = detail::trees::IsTask<Returned>;
    info.actions.prepare = detail::trees::prepare<Environment, Own>;
    // Shared, so that a body need not be copyable.
    info.actions.body = [shared = std::make_shared<const Body>(std::move(body)),
                         ... item = std::move(item)](Legacy& legacy, Checks& checks,
                                                     [[maybe_unused]] std::size_t row,
                                                     const TestLoop& loop) {
      // The parameter and the parent's state outlive a coroutine that refers to them.
      const auto run = [&](const auto&... held) {
        return detail::trees::hold(
            [&] {
              return detail::trees::call<State, Own>(*shared, checks, legacy, std::move(*held)...);
            },
            loop);
      };
      legacy.state = run(item(row)...);
    };
    return TestNode<Left, Own>(detail::trees::add_child(*definition_, std::move(info)));
  }

  std::shared_ptr<detail::trees::Definition> definition_;
};

/// A registry of trees. Define tests from one thread at a time.
class TestSuite {
  using Deduced = detail::trees::Deduced;
  using Place = std::source_location;

 public:
  /// The program's own suite, for trees that are defined at namespace scope in several files.
  static TestSuite& global();

  /// Adds a root. The arguments are those of `TestNode::when`.
  template <class Given = Deduced, class Body>
  auto given(std::string name, Body body, Place where = Place::current()) {
    return TestNode<>(top_).when<Given>(std::move(name), std::move(body), where);
  }
  template <class Given = Deduced, class Rows, class Body>
    requires(!std::same_as<Body, Place>)
  auto given(std::string name, Rows&& rows, Body body, Place where = Place::current()) {
    return TestNode<>(top_).when<Given>(std::move(name), std::forward<Rows>(rows), std::move(body),
                                        where);
  }

  /// The tests defined so far: roots by name, children by file and line. Throws `Error` for an
  /// empty name or parameter list, siblings of one name, or a loop on a test that is no root.
  [[nodiscard]] std::vector<TestTree> trees() const;

  /// `check_trees`: runs inside another framework's test, and throws `TestFailure`.
  std::vector<TreeResult> run(const TestSelection& selection = {},
                              const TreeOptions& options = {}) const;

  /// `trees_main` on the standard streams. Return its result from `main`.
  [[nodiscard]] int main(int argc, const char* const* argv) const;

 private:
  std::shared_ptr<detail::trees::Definition> top_ = std::make_shared<detail::trees::Definition>();
};

}  // namespace tway
