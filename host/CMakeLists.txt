add_subdirectory(model)
add_subdirectory(formats)
add_subdirectory(constraints)
add_subdirectory(construct)
add_subdirectory(engine)
add_subdirectory(generate)
add_subdirectory(verify)

# Everything that the public headers declare.
add_library(tway_all INTERFACE)
target_link_libraries(tway_all INTERFACE tway_model tway_formats tway_generate tway_verify)
add_library(tway::tway ALIAS tway_all)

add_subdirectory(cli)
