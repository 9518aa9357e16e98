tway_test(formats_test UNOPTIMISED
  SOURCES arrays_test.cpp models_test.cpp
  LIBRARIES tway_formats)
