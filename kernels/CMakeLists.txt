tway_library(tway_kernels cpu/executor.cpp cpu/pool.cpp cpu/scalar.cpp cpu/simd.cpp)
target_link_libraries(tway_kernels PRIVATE hwy::hwy TBB::tbb)

if(TWAY_CUDA)
  target_sources(tway_kernels PRIVATE cuda/executor.cu)
else()
  target_sources(tway_kernels PRIVATE cuda/absent.cpp)
endif()
