find_package(benchmark REQUIRED)

# One Google Benchmark program for each file.
file(GLOB sources *_bench.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE tway::tway tway_kernels benchmark::benchmark_main)
endforeach()

add_executable(gpu_ratios gpu/ratios.cpp)
target_link_libraries(gpu_ratios PRIVATE tway::tway tway_engine fmt::fmt)

add_subdirectory(factory)
add_subdirectory(properties)
