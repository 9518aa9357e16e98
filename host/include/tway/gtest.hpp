// The testing library inside GoogleTest.
#pragma once

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <utility>

#include "tway/factory.hpp"

namespace tway::gtest {

/// For `INSTANTIATE_TEST_SUITE_P`, with a suite derived from `TestWithParam<Case<T>>`. A failing
/// test shows the case's parameters and replay key.
template <class T>
auto parameters(const Cases<T>& all) {
  return ::testing::ValuesIn(all.list());
}

/// Makes a test that uses `EXPECT_` and `ASSERT_` throw its first failure and report none, so that
/// a runner can try variations.
template <class F>
auto throwing(F test) {
  return [test = std::move(test)](auto&&... arguments) {
    ::testing::TestPartResultArray results;
    {
      const ::testing::ScopedFakeTestPartResultReporter reporter(&results);
      test(std::forward<decltype(arguments)>(arguments)...);
    }
    for (int index = 0; index < results.size(); ++index) {
      const ::testing::TestPartResult& result = results.GetTestPartResult(index);
      if (result.failed()) throw std::runtime_error(::testing::PrintToString(result));
    }
  };
}

}  // namespace tway::gtest

/// Evaluates an expression, and fails the test with the report of a `tway::TestFailure`.
#define TWAY_CHECK(...)                                 \
  do {                                                  \
    try {                                               \
      static_cast<void>(__VA_ARGS__);                   \
    } catch (const ::tway::TestFailure& tway_failure) { \
      ADD_FAILURE() << tway_failure.what();             \
    }                                                   \
  } while (false)
