cmake_minimum_required(VERSION 3.28...3.31)
project(tway VERSION 0.1.0 LANGUAGES CXX)

option(TWAY_CUDA "Build the CUDA back end" OFF)
option(TWAY_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(TWAY_BENCHMARKS "Build the kernel benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TWAY_PYTHON "Build the Python module" OFF)
option(TWAY_FUZZ "Build the fuzzer of the parsers; needs Clang" OFF)
option(TWAY_WERROR "Treat compiler warnings as errors" OFF)
set(TWAY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(TWAY_CUDA)
  # One architecture keeps builds quick. The release preset has the full range.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 90)
  endif()
  enable_language(CUDA)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(TwayFlags)
include(TwayTargets)

find_package(CaDiCaL REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(utf8proc REQUIRED)

add_subdirectory(kernels)
add_subdirectory(host)

if(PROJECT_IS_TOP_LEVEL)
  include(TwayInstall)
endif()

if(TWAY_TESTS)
  find_package(Catch2 3 REQUIRED)
  include(Catch)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()

if(TWAY_FUZZ OR TWAY_TESTS)
  add_subdirectory(tests/fuzz)
endif()

if(TWAY_BENCHMARKS)
  add_subdirectory(bench)
endif()
