tway_test(tway_verify_test
  SOURCES random_models_test.cpp verify_test.cpp
  LIBRARIES tway_verify tway_test_support hwy::hwy)
