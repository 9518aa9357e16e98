find_package(GTest REQUIRED)

tway_test(tway_factory_test UNOPTIMISED SOURCES rule_test.cpp factory_test.cpp LIBRARIES tway::tway)

# The test with this tag fails on purpose, to show what Catch2 then prints.
add_test(NAME "Catch2 shows a failing case and its cause" COMMAND tway_factory_test "[fails]")
set_tests_properties("Catch2 shows a failing case and its cause" PROPERTIES PASS_REGULAR_EXPRESSION
  "size = 3; TWAY_REPLAY=f.*the smallest cause:[ \n]+size = 3[ \n].*2 failed")

add_executable(tway_factory_gtest gtest_test.cpp)
target_link_libraries(tway_factory_gtest PRIVATE tway::tway GTest::gtest_main)
target_compile_options(tway_factory_gtest PRIVATE -O0)
add_test(NAME "GoogleTest shows a failing case and its cause" COMMAND tway_factory_gtest)

add_test(NAME "A wrong type in a factory gives a short compiler error"
  COMMAND ${CMAKE_COMMAND} "-DCOMPILER=${CMAKE_CXX_COMPILER}"
    "-DINCLUDES=${PROJECT_SOURCE_DIR}/host/include" -P "${CMAKE_CURRENT_SOURCE_DIR}/wrong_types.cmake")
