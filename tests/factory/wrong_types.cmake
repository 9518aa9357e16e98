# Each mistake must give one error, in our own words, with a few lines around it.
set(count 6)
file(WRITE wrong_types.cpp [[
#include <tway/factory.hpp>
int main() {
  (void)tway::combine([](int, int) { return 0; }, tway::values(1), tway::values("a"));
  (void)tway::values(1).map([](int) {});
  (void)tway::make<std::vector<int>>(tway::values("a"));
  (void)tway::values(1, "a");
  (void)tway::one_of(tway::values(1), tway::values("a"));
  (void)tway::run_cases(tway::values("a"), 1, [](int) {});
}
]])

execute_process(COMMAND "${COMPILER}" -std=c++20 -fsyntax-only "-I${INCLUDES}" wrong_types.cpp
  ERROR_VARIABLE output)
string(REGEX MATCHALL "error:" errors "${output}")
string(REGEX MATCHALL "error: static[^\n]*tway: " ours "${output}")
string(REGEX MATCHALL "\n" lines "${output}")
foreach(list errors ours lines)
  list(LENGTH ${list} ${list})
endforeach()
math(EXPR most_lines "15 * ${count}")
message("${count} mistakes gave ${errors} errors in ${lines} lines")
if(NOT errors EQUAL count OR NOT ours EQUAL count OR lines GREATER most_lines)
  message(FATAL_ERROR "${output}")
endif()
