find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME "the Python package"
  COMMAND "${Python_EXECUTABLE}" -B -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties("the Python package" PROPERTIES
  ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
