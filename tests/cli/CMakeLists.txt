find_package(nlohmann_json REQUIRED)

tway_test(cli_test UNOPTIMISED
  SOURCES batch_test.cpp commands_test.cpp pict_test.cpp program.cpp system_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json)
target_compile_definitions(cli_test PRIVATE
  TWAY_PROGRAM="$<TARGET_FILE:tway>"
  TWAY_EXAMPLES="${PROJECT_BINARY_DIR}/examples"
  TWAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(cli_test tway own_algorithm own_handler)
if(TARGET tway_mpi)
  target_compile_definitions(cli_test PRIVATE TWAY_MPIEXEC="${MPIEXEC_EXECUTABLE}")
endif()
