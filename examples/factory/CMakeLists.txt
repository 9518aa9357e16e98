tway_example(factory_readme UNOPTIMISED SOURCES readme.cpp)
tway_example(factory_strings UNOPTIMISED SOURCES strings.cpp)
