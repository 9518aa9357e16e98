// The testing library inside Catch2 3.
#pragma once

#include <catch2/catch_message.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "tway/factory.hpp"

namespace tway::catch2 {

/// For `GENERATE`: each case as a `Case<T>`. Catch2 fails a test whose generator is empty.
template <class T>
auto generator(const Cases<T>& all) {
  return Catch::Generators::from_range(all.list());
}

}  // namespace tway::catch2

/// Declares `variable`, and runs the rest of the test once for each case. The other arguments are
/// those of `tway::cases`. A failed assertion shows the case's parameters and replay key.
#define TWAY_GENERATE(variable, ...)                                  \
  const auto tway_cases_##variable = ::tway::cases(__VA_ARGS__);      \
  const auto tway_case_##variable =                                   \
      GENERATE_REF(::tway::catch2::generator(tway_cases_##variable)); \
  INFO(tway_case_##variable);                                         \
  auto variable = tway_case_##variable.value() /* NOLINT(bugprone-macro-parentheses) */

/// Evaluates an expression as one assertion, which fails with the report of a `tway::TestFailure`.
#define TWAY_CHECK(...)                                 \
  do {                                                  \
    try {                                               \
      static_cast<void>(__VA_ARGS__);                   \
      SUCCEED();                                        \
    } catch (const ::tway::TestFailure& tway_failure) { \
      FAIL_CHECK(tway_failure.what());                  \
    }                                                   \
  } while (false)
