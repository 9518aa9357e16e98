add_subdirectory(model)
add_subdirectory(formats)
add_subdirectory(constraints)
add_subdirectory(construct)
add_subdirectory(engine)
add_subdirectory(generate)
add_subdirectory(verify)
add_subdirectory(algorithms)
add_subdirectory(analysis)
add_subdirectory(testing)
add_subdirectory(testing/events)
add_subdirectory(testing/picks)
add_subdirectory(testing/trees)
add_subdirectory(factory)

# Everything that the public headers declare, as one shared library, so that its users need none of
# its dependencies to build, and a plug-in shares it with the program.
set(parts algorithms analysis constraints construct engine events factory formats generate kernels
  model picks testing trees verify)
list(TRANSFORM parts PREPEND tway_)
add_library(tway_all SHARED)
foreach(part IN LISTS parts)
  target_link_libraries(tway_all PRIVATE ${part})
  target_sources(tway_all PRIVATE $<TARGET_OBJECTS:${part}>)
  # The linters need a command for each file.
  if(CMAKE_BUILD_TYPE STREQUAL "Debug")
    set_target_properties(${part} PROPERTIES UNITY_BUILD OFF)
  endif()
endforeach()
target_include_directories(tway_all PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/include>")
target_compile_features(tway_all PUBLIC cxx_std_20)
target_link_options(tway_all PUBLIC -pthread)
# Calls within the library are bound now, not at each start.
target_link_options(tway_all PRIVATE LINKER:-Bsymbolic-functions LINKER:--exclude-libs,ALL)
set_target_properties(tway_all PROPERTIES
  OUTPUT_NAME tway EXPORT_NAME tway LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
add_library(tway::tway ALIAS tway_all)

add_subdirectory(cli)
if(TWAY_PYTHON)
  add_subdirectory(python)
endif()
