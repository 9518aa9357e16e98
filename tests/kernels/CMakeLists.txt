tway_library(tway_stand_in stand_in.cpp)
find_package(Threads REQUIRED)
target_link_libraries(tway_stand_in PUBLIC tway_kernels Threads::Threads)
target_compile_options(tway_stand_in PRIVATE "$<$<CONFIG:Release>:-O1>")

tway_test(kernels_test
  SOURCES back_ends_test.cpp kernels_test.cpp
  LIBRARIES tway_generate tway_stand_in tway_test_support)
