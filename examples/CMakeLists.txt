add_subdirectory(factory)
add_subdirectory(plugins)
add_subdirectory(properties)
add_subdirectory(trees)

tway_example(library UNOPTIMISED SOURCES library.cpp)
add_test(NAME library COMMAND library)

get_property(examples GLOBAL PROPERTY TWAY_EXAMPLES)
add_custom_target(examples)
add_dependencies(examples ${examples})
