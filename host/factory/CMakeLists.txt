tway_library(tway_factory
  auto_filter.cpp case_list.cpp cause.cpp columns.cpp cover.cpp drawer.cpp goal.cpp keys.cpp names.cpp
  node.cpp unfolding.cpp values.cpp variations.cpp wave.cpp)
target_link_libraries(tway_factory PUBLIC tway_testing PRIVATE tway_generate tway_verify fmt::fmt)
# The files are short, so reading the same headers for each would be most of the time.
set_target_properties(tway_factory PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
