# One static library for each folder, so that the link lines state what a folder may use.
function(tway_library name)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name}
    PUBLIC "${PROJECT_SOURCE_DIR}/host/include" "${PROJECT_SOURCE_DIR}/host" "${PROJECT_SOURCE_DIR}")
  target_compile_features(${name} PUBLIC cxx_std_20)
endfunction()

# One Catch2 program for each folder of tests. UNOPTIMISED is for tests that compute little
# themselves, which then compile several times as fast.
function(tway_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "UNOPTIMISED" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE Catch2::Catch2WithMain ${arg_LIBRARIES})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_options(${name} PRIVATE "$<$<BOOL:${arg_UNOPTIMISED}>:-O0>")
  catch_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

# A program in build/examples/, written as a user would write it.
function(tway_example name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "UNOPTIMISED" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE tway::tway ${arg_LIBRARIES})
  target_compile_options(${name} PRIVATE "$<$<BOOL:${arg_UNOPTIMISED}>:-O0>")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")
  set_property(GLOBAL APPEND PROPERTY TWAY_EXAMPLES ${name})
endfunction()
