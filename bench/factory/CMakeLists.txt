add_executable(factory_trees factory_trees.cpp)
target_link_libraries(factory_trees PRIVATE tway::tway fmt::fmt)
target_compile_options(factory_trees PRIVATE -O1)
