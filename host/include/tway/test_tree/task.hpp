// Asynchronous tests are coroutines that return a `TestTask`. They may await anything, and go on in
// whichever thread resumes them. The runner waits for each, so no executor is imposed.
#pragma once

#include <atomic>
#include <coroutine>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace tway {

/// Does one step of the user's event loop. It is called again and again while a task is suspended.
using TestLoop = std::function<void()>;

namespace detail::trees {

/// Where a result meets its one reader, from any two threads. Whichever comes second goes on, so a
/// task that never suspends does not deepen the stack.
class Meeting {
 public:
  /// False if the result is there already; `go_on` is then never called.
  bool wait(std::function<void()> go_on);
  void block(const TestLoop& loop);
  void arrive();

 private:
  std::function<void()> go_on_;
  std::atomic<bool> one_is_here_ = false;
};

/// Sets `used`. Throws `Error` with `message` if it was set.
void use_once(std::atomic<bool>& used, const char* message);

template <class T>
struct Returned {
  std::optional<T> value;
  void return_value(T given) { value.emplace(std::move(given)); }
  T take() { return std::move(*value); }
};

template <>
struct Returned<void> {
  void return_void() {}
  void take() {}
};

}  // namespace detail::trees

/// A coroutine that starts when it is awaited, or by `get`. Either can be done once.
template <class T = void>
class [[nodiscard]] TestTask {
 public:
  using value_type = T;

  // NOLINTNEXTLINE(readability-identifier-naming): the language fixes this name.
  struct promise_type : detail::trees::Returned<T> {
    struct Arrival : std::suspend_always {
      void await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        self.promise().meeting.arrive();
      }
    };
    promise_type() = default;
    TestTask get_return_object() { return TestTask(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Arrival final_suspend() noexcept { return {}; }
    void unhandled_exception() { thrown = std::current_exception(); }

    detail::trees::Meeting meeting;
    std::atomic<bool> started = false;
    std::exception_ptr thrown;
  };

  TestTask(TestTask&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~TestTask() {
    if (handle_) handle_.destroy();
  }

  /// Runs the task and waits for it: by calling `loop` if there is one, or else asleep.
  T get(const TestLoop& loop = {}) {
    start().block(loop);
    return await_resume();
  }

  [[nodiscard]] bool await_ready() const { return false; }
  bool await_suspend(std::coroutine_handle<> reader) { return start().wait(reader); }
  T await_resume() {
    if (handle_.promise().thrown) std::rethrow_exception(handle_.promise().thrown);
    return handle_.promise().take();
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit TestTask(Handle handle) : handle_(handle) {}

  detail::trees::Meeting& start() {
    detail::trees::use_once(handle_.promise().started, "a TestTask can be run only once");
    handle_.resume();
    return handle_.promise().meeting;
  }

  Handle handle_;
};

/// Makes a callback awaitable: hand out a copy as the callback, then `co_await` the original.
template <class T>
class TestReply {
 public:
  void operator()(T value) const {
    // The reader may destroy this copy as it goes on.
    const std::shared_ptr<Shared> shared = shared_;
    detail::trees::use_once(shared->called, "a TestReply can be called only once");
    shared->return_value(std::move(value));
    shared->meeting.arrive();
  }

  [[nodiscard]] bool await_ready() const { return false; }
  [[nodiscard]] bool await_suspend(std::coroutine_handle<> reader) const {
    detail::trees::use_once(shared_->awaited, "a TestReply can be awaited only once");
    return shared_->meeting.wait(reader);
  }
  T await_resume() const { return shared_->take(); }

 private:
  struct Shared : detail::trees::Returned<T> {
    detail::trees::Meeting meeting;
    std::atomic<bool> called = false;
    std::atomic<bool> awaited = false;
  };
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

namespace detail::trees {

template <class T>
concept IsTask = std::is_same_v<T, TestTask<typename T::value_type>>;

/// What `make` returns or, if that is a task, its result.
template <class Make>
auto finish(const Make& make, const TestLoop& loop) {
  if constexpr (IsTask<decltype(make())>) {
    return make().get(loop);
  } else {
    return make();
  }
}

}  // namespace detail::trees
}  // namespace tway
