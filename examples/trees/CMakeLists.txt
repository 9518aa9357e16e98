find_package(PostgreSQL REQUIRED)

tway_example(cart_tree UNOPTIMISED SOURCES cart_tree.cpp)
add_test(NAME cart_tree COMMAND cart_tree)

tway_example(tree_runners UNOPTIMISED SOURCES tree_runners.cpp)
add_test(NAME tree_runners COMMAND tree_runners)

tway_example(postgres_tree UNOPTIMISED SOURCES postgres_tree.cpp LIBRARIES PostgreSQL::PostgreSQL)
add_test(NAME postgres_tree
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with_postgres" "$<TARGET_FILE:postgres_tree>")
set_tests_properties(postgres_tree PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120)
