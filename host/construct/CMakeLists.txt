tway_library(tway_construct
  binary.cpp catalog.cpp construct.cpp cyclic_family.cpp cyclic_greedy.cpp cyclotomy.cpp family.cpp
  family_ladder.cpp family_moves.cpp family_patch.cpp family_scan.cpp family_search.cpp field.cpp
  lanes.cpp need_table.cpp orbit_ledger.cpp orbit_race.cpp orbit_search.cpp orbits.cpp
  orthogonal.cpp packer.cpp plane_family.cpp planner.cpp products.cpp roux.cpp symmetry.cpp
  table.cpp widening.cpp)
find_package(Threads REQUIRED)
target_link_libraries(tway_construct PRIVATE Threads::Threads)
# Estimates steer the searches, so every processor must round them alike.
target_compile_options(tway_construct PRIVATE -ffp-contract=off)
