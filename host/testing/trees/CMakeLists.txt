find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(utf8proc REQUIRED)

tway_library(tway_trees
  checks.cpp command_line.cpp detached.cpp junit.cpp parallel.cpp paths.cpp report.cpp rows.cpp
  standard_streams.cpp suite.cpp task.cpp walk.cpp)
target_link_libraries(tway_trees
  PUBLIC tway_testing
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml Threads::Threads utf8proc::utf8proc)
# The time goes into the user's tests, not into this code, which -O3 only makes slower to build.
target_compile_options(tway_trees PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-O1>")
