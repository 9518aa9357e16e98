tway_library(tway_testing replay_key.cpp report.cpp)
target_link_libraries(tway_testing PUBLIC tway_model PRIVATE fmt::fmt)
