tway_library(tway_events loop.cpp orderings.cpp simulation.cpp trace_shrinker.cpp)
target_link_libraries(tway_events PUBLIC tway_picks PRIVATE fmt::fmt)
