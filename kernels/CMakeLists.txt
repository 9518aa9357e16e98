tway_library(tway_kernels cpu/executor.cpp cpu/pool.cpp cpu/scalar.cpp cpu/simd.cpp)
target_link_libraries(tway_kernels PRIVATE hwy::hwy TBB::tbb)

if(TWAY_CUDA)
  target_sources(tway_kernels PRIVATE cuda/executor.cu cuda/launch.cu cuda/sort.cu)
  target_compile_options(tway_kernels PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--compress-mode=size>")
  # A register spill is a warning, and so an error where warnings are.
  set_source_files_properties(cuda/launch.cu PROPERTIES COMPILE_OPTIONS
    "-Xptxas=--warn-on-spills$<$<BOOL:${TWAY_WERROR}>:,--warning-as-error>")
else()
  target_sources(tway_kernels PRIVATE cuda/absent.cpp)
endif()
