find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_STRIP_TRAILING_WHITESPACE OUTPUT_VARIABLE nanobind_ROOT)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_tway NB_SUPPRESS_WARNINGS module.cpp)
target_compile_options(nanobind-static PRIVATE -w)
target_link_libraries(_tway PRIVATE tway::tway)
target_compile_definitions(_tway PRIVATE TWAY_VERSION="${PROJECT_VERSION}")

# The package as the tests import it.
set(package "${PROJECT_BINARY_DIR}/python/tway")
set_target_properties(_tway PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")
foreach(name __init__.py __main__.py _api.py _model.py _rows.py _tway.pyi py.typed)
  configure_file(tway/${name} "${package}/${name}" COPYONLY)
endforeach()
