tway_library(tway_generate
  free_cells.cpp generate.cpp needed_cells.cpp ordering.cpp row_oracle.cpp
  sub_models.cpp tuple_table.cpp)
target_link_libraries(tway_generate PUBLIC tway_engine PRIVATE fmt::fmt)
