// The cases that cover a factory, as a range, and a runner that explains the first to fail. A case
// is kept as its choices, and its value is built afresh each time that it is asked for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <ostream>
#include <source_location>
#include <string>
#include <vector>

#include "tway/error.hpp"
#include "tway/factory/factory.hpp"
#include "tway/testing/report.hpp"
#include "tway/testing/show.hpp"

namespace tway {

struct CaseOptions {
  /// From 0 to 9, as in `Options`. More takes longer and gives fewer cases. Unset means 1 to 4,
  /// rising with the number of cases.
  std::optional<int> effort{};
  /// Another seed gives other cases with the same coverage.
  std::uint64_t seed = 1;
  /// The most values that auto filters may build in a wave, besides its cases, to learn what
  /// throws.
  std::uint64_t trial_builds = 250'000;
  /// The most variations of a failing case to run in search of its cause. 0 runs none.
  std::uint64_t reruns = 2'000;
  /// Ties replay keys to this name, in place of the file and line of the call.
  std::string name{};
  /// A replay key: its case is then the only one. The variable TWAY_REPLAY does the same.
  std::string replay{};
};

namespace detail::factory {

/// A test of erased values. It fails by throwing or by returning false.
struct ErasedTest {
  std::function<bool(AnyValue)> passes;
  std::string (*show)(const AnyValue&);
};

template <class T, class F>
ErasedTest erase_test(F& test) {
  static_assert(std::is_invocable_v<F&, T>, "tway: the test cannot take this factory's values");
  return {.passes =
              [&](AnyValue value) {
                if constexpr (!std::is_invocable_v<F&, T>) {
                  return false;
                } else if constexpr (std::is_void_v<std::invoke_result_t<F&, T>>) {
                  test(std::move(value).as<T>());
                  return true;
                } else {
                  return static_cast<bool>(test(std::move(value).as<T>()));
                }
              },
          .show = [](const AnyValue& value) { return tway::show(value.as<T>()); }};
}

/// Copies share their cases. Each wave is generated when a case of it is first asked for.
class CaseList {
 public:
  CaseList() = default;
  CaseList(const NodePtr& root, int strength, const CaseOptions& options,
           const std::source_location& where);

  [[nodiscard]] bool has(std::size_t index) const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] AnyValue build(std::size_t index) const;
  [[nodiscard]] std::vector<Shown> parameters(std::size_t index) const;
  [[nodiscard]] std::string key(std::size_t index) const;
  [[nodiscard]] std::string description(std::size_t index) const;
  void run(std::size_t index, const ErasedTest& test) const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace detail::factory

/// One case. It is cheap to copy, even if its value cannot be copied.
template <class T>
class Case {
 public:
  Case(detail::factory::CaseList list, std::size_t index) : list_(std::move(list)), index_(index) {}

  [[nodiscard]] T value() const { return list_.build(index_).template as<T>(); }
  /// Its levels, by name.
  [[nodiscard]] std::vector<Shown> parameters() const { return list_.parameters(index_); }
  [[nodiscard]] std::string key() const { return list_.key(index_); }

  /// Calls `test` with the value. If that throws or returns false, this runs variations of the case
  /// and throws a `TestFailure` that names the smallest cause. What building the value throws is
  /// not wrapped, and in a replay neither is what the test throws.
  template <class F>
  void run(F&& test) const {
    list_.run(index_, detail::factory::erase_test<T>(test));
  }

  /// Writes the parameters and the replay key, on one line.
  friend std::ostream& operator<<(std::ostream& out, const Case& one) {
    return out << one.list_.description(one.index_);
  }

 private:
  detail::factory::CaseList list_;
  std::size_t index_;
};

/// A range of values, which can be walked again and from several threads.
template <class T>
class Cases {
 public:
  class Iterator {
   public:
    using value_type = T;
    using reference = T;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::input_iterator_tag;
    using iterator_concept = std::forward_iterator_tag;

    Iterator() = default;
    explicit Iterator(detail::factory::CaseList list) : list_(std::move(list)) {}
    T operator*() const { return list_.build(index_).template as<T>(); }
    Iterator& operator++() {
      ++index_;
      return *this;
    }
    Iterator operator++(int) {
      Iterator before = *this;
      ++index_;
      return before;
    }
    bool operator==(const Iterator& other) const {
      const bool goes_on = list_.has(index_);
      return goes_on == other.list_.has(other.index_) && (!goes_on || index_ == other.index_);
    }

   private:
    detail::factory::CaseList list_;
    std::size_t index_ = 0;
  };

  explicit Cases(detail::factory::CaseList list) : list_(std::move(list)) {}

  [[nodiscard]] Iterator begin() const { return Iterator(list_); }
  [[nodiscard]] Iterator end() const { return {}; }
  [[nodiscard]] bool empty() const { return !list_.has(0); }
  /// Generates every wave, but builds no value.
  [[nodiscard]] std::size_t size() const { return list_.size(); }

  /// Each case with its parameters and its key.
  [[nodiscard]] std::vector<Case<T>> list() const {
    std::vector<Case<T>> all;
    for (std::size_t index = 0; list_.has(index); ++index) all.emplace_back(list_, index);
    return all;
  }

  /// `Case::run` for each case in turn. Returns how many there were.
  template <class F>
  std::size_t run(F&& test) const {
    const detail::factory::ErasedTest erased = detail::factory::erase_test<T>(test);
    std::size_t index = 0;
    while (list_.has(index)) list_.run(index++, erased);
    return index;
  }

 private:
  detail::factory::CaseList list_;
};

/// Cases that hold every combination of levels of up to `strength` leaves that can occur together.
template <class T>
Cases<T> cases(const Factory<T>& factory, int strength, const CaseOptions& options = {},
               const std::source_location& where = std::source_location::current()) {
  return Cases<T>({factory.node(), strength, options, where});
}

/// Short for `cases(factory, strength, options).run(test)`.
template <class T, class F>
std::size_t run_cases(const Factory<T>& factory, int strength, F&& test,
                      const CaseOptions& options = {},
                      const std::source_location& where = std::source_location::current()) {
  return tway::cases(factory, strength, options, where).run(test);
}

}  // namespace tway

/// Views must not ask for the size, which would generate waves that they never reach.
template <class T>
// NOLINTNEXTLINE(readability-identifier-naming)
inline constexpr bool std::ranges::disable_sized_range<tway::Cases<T>> = true;
