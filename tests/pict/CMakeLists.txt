tway_test(pict_test UNOPTIMISED
  SOURCES features_test.cpp language_test.cpp random_models_test.cpp
  LIBRARIES tway::tway tway_test_support fmt::fmt)
target_compile_definitions(pict_test PRIVATE TWAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
