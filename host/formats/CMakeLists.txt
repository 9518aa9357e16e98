find_package(simdutf REQUIRED)

tway_library(tway_formats
  array_formats.cpp
  array_layout.cpp
  array_reader.cpp
  casa.cpp
  csv.cpp
  dimacs.cpp
  levels.cpp
  model_formats.cpp
  resolver.cpp
  scanner.cpp
  spelling.cpp
  text.cpp
  vocabulary.cpp)
target_link_libraries(tway_formats PUBLIC tway_model PRIVATE fmt::fmt simdutf::simdutf)
