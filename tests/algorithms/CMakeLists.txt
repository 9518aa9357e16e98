tway_test(algorithms_test UNOPTIMISED
  SOURCES algorithms_test.cpp "${PROJECT_SOURCE_DIR}/host/cli/compare/rank_tests.cpp"
  LIBRARIES tway::tway tway_stand_in tway_test_support)
