tway_test(tway_construct_test
  SOURCES construct_test.cpp field_test.cpp formula_test.cpp search_test.cpp
  LIBRARIES tway_construct)
