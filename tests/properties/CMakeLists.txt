tway_test(properties_test UNOPTIMISED
  SOURCES arbitraries_test.cpp events_test.cpp report_test.cpp runner_test.cpp LIBRARIES tway::tway)
