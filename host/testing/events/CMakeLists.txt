tway_library(tway_events loop.cpp orderings.cpp simulation.cpp trace_shrinker.cpp)
target_link_libraries(tway_events PUBLIC tway_picks PRIVATE fmt::fmt)
# Most of each file's time would go on the headers that they share.
set_target_properties(tway_events PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
