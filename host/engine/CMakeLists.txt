tway_library(tway_engine
  bounds.cpp build.cpp census.cpp checkpoint.cpp clique.cpp column_growth.cpp counter_ledger.cpp
  devices.cpp exclusive_groups.cpp fingerprint.cpp generate.cpp grid.cpp implied_columns.cpp job.cpp
  list_growth.cpp many.cpp missing_list.cpp monitor.cpp open_sets.cpp placer.cpp policy.cpp
  portfolio.cpp problem.cpp rarity.cpp refusals.cpp rounds.cpp row_growth.cpp scorer.cpp
  shrinker.cpp starters.cpp table_growth.cpp tuple_index.cpp workspace.cpp)
target_link_libraries(tway_engine PUBLIC tway_constraints tway_kernels
  PRIVATE tway_construct fmt::fmt TBB::tbb)
# Cost estimates steer the engine, so every processor must round them alike.
target_compile_options(tway_engine PRIVATE -ffp-contract=off)
