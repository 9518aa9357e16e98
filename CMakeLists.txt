cmake_minimum_required(VERSION 3.28)
project(tway VERSION 0.1.0 LANGUAGES CXX)

option(TWAY_CUDA "Build the CUDA back end" OFF)
option(TWAY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(TwayTargets)

find_package(CaDiCaL REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

add_subdirectory(kernels)
add_subdirectory(host)

if(TWAY_TESTS)
  find_package(Catch2 3 REQUIRED)
  include(Catch)
  enable_testing()
  add_subdirectory(tests)
endif()
