find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

add_executable(noisy_trees noisy_trees.cpp)
target_link_libraries(noisy_trees PRIVATE tway::tway)
target_compile_options(noisy_trees PRIVATE -O0)

tway_test(trees_test UNOPTIMISED
  SOURCES checks_test.cpp execution_test.cpp runners_test.cpp
  LIBRARIES tway::tway nlohmann_json::nlohmann_json pugixml::pugixml)
add_dependencies(trees_test noisy_trees)
target_compile_definitions(trees_test PRIVATE "NOISY_TREES=\"$<TARGET_FILE:noisy_trees>\"")
