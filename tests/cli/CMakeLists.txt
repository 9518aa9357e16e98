find_package(nlohmann_json REQUIRED)

tway_test(cli_test UNOPTIMISED
  SOURCES commands_test.cpp pict_test.cpp program.cpp system_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json)
target_include_directories(cli_test PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(cli_test PRIVATE
  TWAY_PROGRAM="$<TARGET_FILE:tway>"
  TWAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(cli_test tway)
