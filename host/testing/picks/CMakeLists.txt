tway_library(tway_picks
  case_stream.cpp combinators.cpp covering.cpp enumeration.cpp observations.cpp picker.cpp reps.cpp
  runner.cpp scalars.cpp shrinker.cpp single_values.cpp source.cpp spread.cpp text.cpp)
target_link_libraries(tway_picks
  PUBLIC tway_testing tway_factory PRIVATE tway_generate fmt::fmt utf8proc::utf8proc)
# Most of each file's time would go on the headers that they share.
set_target_properties(tway_picks PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
