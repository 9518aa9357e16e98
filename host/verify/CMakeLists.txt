tway_library(tway_verify
  crew.cpp encoding.cpp gates.cpp goal.cpp layout.cpp oracle.cpp pair_check.cpp row_check.cpp
  row_solver.cpp shared_bits.cpp table.cpp verify.cpp walk.cpp)
target_link_libraries(tway_verify
  PUBLIC tway_model PRIVATE CaDiCaL::CaDiCaL fmt::fmt hwy::hwy TBB::tbb)
