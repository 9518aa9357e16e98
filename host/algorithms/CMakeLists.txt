tway_library(tway_algorithms
  annealing.cpp board.cpp core.cpp draft.cpp forbidden_tuples.cpp greedy_rows.cpp ipo.cpp
  pairing.cpp pso.cpp registry.cpp run.cpp solver_handler.cpp tabu_search.cpp tuple_handlers.cpp
  tuple_list.cpp)
target_link_libraries(tway_algorithms PUBLIC tway_generate PRIVATE tway_formats tway_verify fmt::fmt)
# Every processor must round a particle's flight alike. Its loop is vectorised only if comparisons
# are known not to trap.
target_compile_options(tway_algorithms PRIVATE -ffp-contract=off -fno-trapping-math)
