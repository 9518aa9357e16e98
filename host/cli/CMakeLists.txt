find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(tway
  arguments.cpp
  batch/batch.cpp
  batch/folder.cpp
  batch/job.cpp
  batch/job_list.cpp
  batch/perform.cpp
  batch/schedule.cpp
  batch/workers.cpp
  checkpoint_file.cpp
  commands.cpp
  compare/compare.cpp
  compare/rank_tests.cpp
  compare/report.cpp
  compare/tables.cpp
  console.cpp
  convert.cpp
  coverage_report.cpp
  generate.cpp
  generation.cpp
  html/page.cpp
  html/plots.cpp
  info.cpp
  inputs.cpp
  locate.cpp
  machine.cpp
  main.cpp
  mpi/cluster.cpp
  mpi/joint_search.cpp
  options.cpp
  output_file.cpp
  pict.cpp
  pict_options.cpp
  progress_bar.cpp
  reference.cpp
  shrink.cpp
  signals.cpp
  stats.cpp
  verify.cpp)
target_link_libraries(tway PRIVATE
  tway::tway ${CMAKE_DL_LIBS} CLI11::CLI11 fmt::fmt indicators::indicators nlohmann_json::nlohmann_json)
target_include_directories(tway PRIVATE "${PROJECT_SOURCE_DIR}/host" "${PROJECT_SOURCE_DIR}")
set_target_properties(tway PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# The work is in the library. This code runs once, and takes long to optimise.
target_compile_options(tway PRIVATE "$<$<CONFIG:Release>:-O1>")
set_source_files_properties(batch/folder.cpp batch/job_list.cpp compare/compare.cpp
  compare/report.cpp compare/tables.cpp coverage_report.cpp html/plots.cpp locate.cpp reference.cpp
  stats.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(arguments.cpp reference.cpp PROPERTIES
  COMPILE_DEFINITIONS TWAY_VERSION="${PROJECT_VERSION}")

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 4 COMPONENTS CXX)
if(MPI_FOUND)
  add_library(tway_mpi MODULE mpi/module.cpp)
  target_include_directories(tway_mpi PRIVATE "${PROJECT_SOURCE_DIR}/host")
  target_link_libraries(tway_mpi PRIVATE MPI::MPI_CXX)
  set_target_properties(tway_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  add_dependencies(tway tway_mpi)
endif()
