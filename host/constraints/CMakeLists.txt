find_package(BoostHeaders REQUIRED)

tway_library(tway_constraints
  circuits.cpp closure.cpp conflict.cpp constraints.cpp diagram.cpp expansion.cpp explain.cpp
  layout.cpp mask_tables.cpp pair_closure.cpp propagator.cpp rule.cpp solver.cpp)
target_link_libraries(tway_constraints PUBLIC tway_model
  PRIVATE Boost::headers CaDiCaL::CaDiCaL fmt::fmt)
