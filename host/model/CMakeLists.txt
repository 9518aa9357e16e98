tway_library(tway_model array.cpp condition.cpp error.cpp lower.cpp model.cpp valid_rows.cpp
  validate.cpp)
target_link_libraries(tway_model PRIVATE fmt::fmt)
