tway_test(analysis_test UNOPTIMISED SOURCES analysis_test.cpp LIBRARIES tway::tway tway_test_support)
