find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(tway
  arguments.cpp
  checkpoint_file.cpp
  console.cpp
  convert.cpp
  generate.cpp
  generation.cpp
  info.cpp
  inputs.cpp
  main.cpp
  options.cpp
  output_file.cpp
  pict.cpp
  pict_options.cpp
  progress_bar.cpp
  shrink.cpp
  signals.cpp
  stats.cpp
  verify.cpp)
target_link_libraries(tway PRIVATE
  tway::tway CLI11::CLI11 fmt::fmt indicators::indicators nlohmann_json::nlohmann_json)
set_target_properties(tway PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# These run once and take long to optimise.
set_source_files_properties(arguments.cpp progress_bar.cpp stats.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O1>")
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS TWAY_VERSION="${PROJECT_VERSION}")
