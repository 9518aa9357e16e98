tway_test(languages_test UNOPTIMISED
  SOURCES properties_test.cpp readers_test.cpp
  LIBRARIES tway::tway tway_constraints tway_test_support fmt::fmt)
target_compile_definitions(languages_test PRIVATE TWAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
