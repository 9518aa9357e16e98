find_package(rapidcheck QUIET)
if(NOT rapidcheck_FOUND)
  return()
endif()

# RapidCheck compiles slowly, so these are built only when asked for by name.
add_library(tway_bench_rival OBJECT EXCLUDE_FROM_ALL rival.cpp)
target_link_libraries(tway_bench_rival PUBLIC rapidcheck)

add_executable(seeded_faults EXCLUDE_FROM_ALL seeded_faults.cpp faults.cpp)
add_executable(property_speed EXCLUDE_FROM_ALL property_speed.cpp)
foreach(name seeded_faults property_speed)
  target_link_libraries(${name} PRIVATE tway::tway tway_bench_rival fmt::fmt)
endforeach()
