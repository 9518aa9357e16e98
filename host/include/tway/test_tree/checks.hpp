// Checks record a sentence, a place and an outcome. A failed one does not throw, so its test runs
// to the end, and so do its children.
#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <exception>
#include <functional>
#include <source_location>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>

#include "tway/test_tree/rows.hpp"
#include "tway/test_tree/run.hpp"
#include "tway/test_tree/task.hpp"
#include "tway/testing/show.hpp"

namespace tway {
namespace detail::trees {

/// An event whose outcome is a failure for the exception in flight.
TestEvent caught();

/// An event whose outcome is what a statement returned.
template <class T>
TestEvent judge_value(const T& value) {
  if constexpr (std::same_as<T, std::error_code>) {
    return {.passed = !value, .detail = value ? value.message() : ""};
  } else if constexpr (requires { value.has_value(), value.error(); }) {
    if (!value.has_value()) return {.passed = false, .detail = tway::show(value.error())};
    if constexpr (requires { requires std::same_as<typename T::value_type, bool>; }) {
      return {.passed = *value};
    } else {
      return {};
    }
  } else {
    static_assert(std::same_as<T, bool>,
                  "a statement returns bool, void, std::error_code or a type like std::expected");
    return {.passed = value};
  }
}

template <class Statement, class... Arguments>
TestEvent judge(Statement& statement, const Arguments&... arguments) try {
  if constexpr (std::is_void_v<decltype(statement(arguments...))>) {
    statement(arguments...);
    return {};
  } else {
    return trees::judge_value(statement(arguments...));
  }
} catch (...) {
  return caught();
}

template <class T>
TestTask<TestEvent> judge_task(TestTask<T> task) {
  try {
    if constexpr (std::is_void_v<T>) {
      co_await task;
      co_return TestEvent{};
    } else {
      co_return trees::judge_value(co_await task);
    }
  } catch (...) {
    co_return caught();
  }
}

/// As the user means it: integers by value whatever their signs, and C strings by their text.
template <class Relation, class A, class B>
bool related(const A& a, const B& b) {
  if constexpr (std::integral<A> && std::integral<B>) {
    return Relation{}(int{std::cmp_greater(+a, +b)}, int{std::cmp_less(+a, +b)});
  } else if constexpr (std::is_pointer_v<A> && std::convertible_to<A, const char*> &&
                       std::convertible_to<const B&, const char*>) {
    const char* const other = b;
    if (a == nullptr || other == nullptr) return Relation{}(a != nullptr, other != nullptr);
    return Relation{}(std::string_view(a), std::string_view(other));
  } else {
    return Relation{}(a, b);
  }
}

}  // namespace detail::trees

template <class T>
class TestSubject;

/// A test's first argument. Every check returns whether it passed. Any thread may make checks while
/// the test runs.
class Checks {
 public:
  using Place = std::source_location;

  explicit Checks(std::function<void(TestEvent)> sink) : sink_(std::move(sink)) {}
  Checks(const Checks&) = delete;
  Checks& operator=(const Checks&) = delete;

  /// Starts a value check: `then("total", cart.total()).eq(10)`.
  template <class T>
  [[nodiscard]] TestSubject<T> operator()(std::string name, T&& value,
                                          Place where = Place::current()) {
    return {*this, std::move(name), std::forward<T>(value), where};
  }

  /// A statement check. `statement` is a bool, or a function that fails by returning false or an
  /// error, or by throwing. If the function is a coroutine, `co_await` the check.
  template <class Statement>
  auto that(std::string sentence, Statement statement, Place where = Place::current()) {
    if constexpr (!std::invocable<Statement&>) {
      return conclude(detail::trees::judge_value(statement), std::move(sentence), where);
    } else if constexpr (detail::trees::IsTask<decltype(statement())>) {
      return await_that(std::move(sentence), std::move(statement), where);
    } else {
      return conclude(detail::trees::judge(statement), std::move(sentence), where);
    }
  }

  /// A check matrix: a statement check of every one of `rows`, a range or a `TestRows`. It fails if
  /// there are none.
  template <class Rows, class Statement>
  auto matrix(std::string sentence, Rows&& rows, Statement statement,
              Place where = Place::current()) {
    auto table = tway::test_rows(std::forward<Rows>(rows));
    if constexpr (detail::trees::IsTask<decltype(statement(std::move(*table.item(0))))>) {
      return await_matrix(std::move(sentence), std::move(table), std::move(statement), where);
    } else {
      Matrix open(*this, std::move(sentence), where);
      const auto try_row = [&](std::size_t row) { return statement(std::move(*table.item(row))); };
      for (std::size_t row = 0; row < table.cells.size(); ++row)
        open.add(detail::trees::judge(try_row, row), table.cells[row]);
      return open.close();
    }
  }

  /// Records `outcome`, of which `passed`, `detail` and `thrown` count, as a check.
  bool conclude(TestEvent outcome, std::string sentence, const Place& where);

 private:
  class Matrix {
   public:
    Matrix(Checks& checks, std::string sentence, const Place& where);
    void add(TestEvent outcome, const std::vector<Shown>& cells);
    bool close();

   private:
    Checks* checks_;
    std::string sentence_;
    Place where_;
    std::size_t rows_ = 0;
    bool passed_ = true;
  };

  /// A function that returns a task may also throw before there is one.
  template <class Start>
  static std::invoke_result_t<Start&> started(Start start) {
    co_return co_await start();
  }

  template <class Statement>
  TestTask<bool> await_that(std::string sentence, Statement statement, Place where) {
    TestEvent outcome = co_await detail::trees::judge_task(started(std::ref(statement)));
    co_return conclude(std::move(outcome), std::move(sentence), where);
  }

  template <class Item, class Statement>
  TestTask<bool> await_matrix(std::string sentence, TestRows<Item> table, Statement statement,
                              Place where) {
    Matrix open(*this, std::move(sentence), where);
    for (std::size_t row = 0; row < table.cells.size(); ++row) {
      std::shared_ptr<Item> item;
      const auto try_row = [&] {
        item = table.item(row);
        return statement(std::move(*item));
      };
      TestEvent outcome = co_await detail::trees::judge_task(started(try_row));
      open.add(std::move(outcome), table.cells[row]);
    }
    co_return open.close();
  }

  std::function<void(TestEvent)> sink_;
};

/// A named value, waiting for its check. It owns a temporary and refers to anything else.
template <class T>
class TestSubject {
 public:
  using value_type = std::remove_cvref_t<T>;

  TestSubject(Checks& checks, std::string name, T&& value, const std::source_location& where)
      : checks_(&checks), name_(std::move(name)), value_(std::forward<T>(value)), where_(where) {}

  template <class U = value_type>
  bool eq(const U& other) const {
    return relate<std::equal_to<>>("equal to", other);
  }
  template <class U = value_type>
  bool ne(const U& other) const {
    return relate<std::not_equal_to<>>("not equal to", other);
  }
  template <class U = value_type>
  bool lt(const U& other) const {
    return relate<std::less<>>("less than", other);
  }
  template <class U = value_type>
  bool le(const U& other) const {
    return relate<std::less_equal<>>("at most", other);
  }
  template <class U = value_type>
  bool gt(const U& other) const {
    return relate<std::greater<>>("greater than", other);
  }
  template <class U = value_type>
  bool ge(const U& other) const {
    return relate<std::greater_equal<>>("at least", other);
  }

  /// A custom check: `custom` gets this subject, and returns what `report` returns.
  template <class Custom>
  bool meets(const Custom& custom) const {
    try {
      return custom(*this);
    } catch (...) {
      return checks_->conclude(detail::trees::caught(), name_ + " can be checked", where_);
    }
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const value_type& value() const { return value_; }
  /// A failure's detail is the actual value, unless another is given.
  bool report(std::string sentence, bool passed, std::string detail = {}) const {
    if (!passed && detail.empty()) detail = "it is " + tway::show(value_);
    return checks_->conclude({.passed = passed, .detail = passed ? "" : std::move(detail)},
                             std::move(sentence), where_);
  }

 private:
  template <class Relation, class U>
  bool relate(const char* words, const U& other) const {
    return meets([&](const TestSubject& self) {
      return self.report(name_ + " is " + words + ' ' + tway::show(other),
                         detail::trees::related<Relation>(value_, other));
    });
  }

  Checks* checks_;
  std::string name_;
  T value_;
  std::source_location where_;
};

}  // namespace tway
