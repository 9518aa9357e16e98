// Ways to watch a check from outside.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>
#include <functional>

#include "tway/property.hpp"

namespace tway::test {

using Catch::Matchers::ContainsSubstring;

inline Failure failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const TestFailure& failure) {
    return failure.failure();
  }
  FAIL("nothing failed");
  return {};
}

/// The values that a check runs, in order.
template <class G>
auto cases_of(const G& generator, const CheckOptions& options = {}) {
  std::vector<typename G::value_type> all;
  check(generator, [&](typename G::value_type value) { all.push_back(std::move(value)); }, options);
  return all;
}

/// The reported values of a check that is to fail, with " | " between them.
template <class G>
std::string shrunk(const G& generator, const std::function<bool(typename G::value_type)>& fails,
                   const CheckOptions& options = {}) {
  std::string text;
  for (const Shown& shown :
       failure_of([&] { check(generator, std::not_fn(fails), options); }).values)
    text +=
        (text.empty() ? "" : " | ") + (shown.name.empty() ? "" : shown.name + "=") + shown.value;
  return text;
}

class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    setenv(name, value.c_str(), 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { unsetenv(name_); }

 private:
  const char* name_;
};

}  // namespace tway::test
