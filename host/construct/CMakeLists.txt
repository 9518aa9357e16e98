tway_library(tway_construct construct.cpp field.cpp)
