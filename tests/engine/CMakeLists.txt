tway_test(engine_test
  SOURCES engine_test.cpp options_test.cpp size_test.cpp
  LIBRARIES tway_generate tway_verify tway_stand_in tway_test_support)
target_compile_definitions(engine_test PRIVATE TWAY_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}")
