tway_library(tway_test_support brute_force.cpp random_model.cpp to_text.cpp)
target_link_libraries(tway_test_support PUBLIC tway_model PRIVATE fmt::fmt)
